import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** What each folder of the core may import besides itself and the files at the core's root. */
const LAYERS = {
  task: [],
  documents: ["task"],
  models: ["task"],
  authoring: ["task", "documents", "models"],
  quality: ["task", "documents", "models"],
  dataset: ["task"],
  training: ["task"],
  workflows: ["task", "documents", "models", "authoring", "quality", "dataset", "training"],
};

const noShell = { regex: "^vscode$|/(editor|cli)/", message: "The core knows nothing of its shells." };
const noNode = { regex: "^node:", message: "This code also runs in the webview." };
const noDeepCore = {
  regex: "/core/(?!task/|training/run-report$)",
  allowTypeImports: true,
  message: "The webview runs only the pure part of the core.",
};
const restrict = (files, ...patterns) => ({ files, rules: { "no-restricted-imports": ["error", { patterns }] } });

function layerRule([layer, allowed]) {
  const forbidden = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = forbidden.map((other) => ({
    regex: `^(\\.\\./)+${other}/`,
    message: `${layer}/ must not know ${other}/. Join them in workflows/.`,
  }));
  return restrict([`src/core/${layer}/**`], noShell, ...patterns, ...(layer === "task" ? [noNode] : []));
}

export default defineConfig(
  { ignores: ["dist", ".vscode-test", "test-output", "test/fixtures"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["src/**/*.ts", "webview/**/*.{ts,tsx}", "scripts/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  restrict(["src/core/*.ts"], noShell),
  Object.entries(LAYERS).map(layerRule),
  restrict(["src/cli/**"], { regex: "^vscode$|/editor/", message: "The command line runs without an editor." }),
  restrict(["webview/**"], noShell, noNode, noDeepCore),
);
