import { rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { buildInParts } from "./build/in-parts";
import { licenceNotices } from "./build/notices";

const shared: BuildOptions = {
  bundle: true,
  minify: true,
  keepNames: true,
  legalComments: "linked",
  metafile: true,
  logLevel: "warning",
};
const node: BuildOptions = { ...shared, platform: "node", target: "node20", mainFields: ["module", "main"] };

/** KaTeX lists each font in three formats, and the editor needs only the first. */
const woff2Only: Plugin = {
  name: "woff2-only",
  setup: (plugin) => plugin.onResolve({ filter: /\.(woff|ttf)$/ }, () => ({ external: true })),
};

const highlighterApart: Plugin = {
  name: "highlighter-apart",
  setup: (plugin) =>
    plugin.onResolve({ filter: /^\.\/highlighter$/ }, () => ({ path: "./highlighter.js", external: true })),
};

const readerInThread: Plugin = {
  name: "reader-in-thread",
  setup: (plugin) =>
    plugin.onResolve({ filter: /^\.\/read-package$/ }, () => ({
      path: resolve("src/editor/reader-thread/read-package.ts"),
    })),
};

async function main(): Promise<void> {
  await rm("dist", { recursive: true, force: true });
  const results = await Promise.all([
    buildInParts(
      { entry: resolve("src/extension.ts"), outfile: "dist/extension.js", trimmed: ["zod"] },
      { ...node, external: ["vscode"], plugins: [readerInThread] },
    ),
    build({ ...node, entryPoints: ["src/editor/reader-thread/worker.ts"], outfile: "dist/reader.js" }),
    buildInParts(
      { entry: resolve("src/cli/main.ts"), outfile: "dist/cli.js", folder: "cli-parts", trimmed: ["zod"] },
      {
        ...node,
        // Restoring shortened names costs a call for every closure that a batch makes.
        minify: false,
        minifySyntax: true,
        minifyWhitespace: true,
        keepNames: false,
        banner: { js: "#!/usr/bin/env node" },
        // A part requires its package, and this one offers itself only to import.
        alias: { "unpdf/pdfjs": "./node_modules/unpdf/dist/pdfjs.mjs" },
      },
    ),
    build({
      ...node,
      entryPoints: ["src/core/models/built-in/process-main.ts"],
      outfile: "dist/runtime/model.mjs",
      format: "esm",
      external: ["node-llama-cpp"],
    }),
    build({
      ...shared,
      keepNames: false,
      entryPoints: {
        task: "webview/main.tsx",
        run: "webview/run/main.tsx",
        highlighter: "webview/rich-text/highlighter.ts",
      },
      format: "esm",
      outdir: "dist/webview",
      target: "chrome128",
      loader: { ".woff2": "file" },
      plugins: [woff2Only, highlighterApart],
    }),
  ]);
  await writeFile("dist/THIRD-PARTY.txt", licenceNotices(results.flat()));
}

main().catch((error: Error) => {
  // esbuild has printed its own errors.
  if (!("errors" in error)) console.error(error.message);
  process.exitCode = 1;
});
