import { copyFileSync, cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Editor, startEditor } from "../rigs/editor";
import { scratchFolder } from "../rigs/process";
import { Workbench } from "../rigs/workbench";
import { sharedPath } from "../support/files";
import { type ModelServer, startModelServer } from "../support/model-server";
import { DOCUMENTS, type Script, SCRIPTS, scriptedAuthor } from "../support/samples";

// Draws one task of each kind in each theme, and leaves the pictures in test-output/ to be looked at.

const WORKED_EXAMPLE: Script = {
  from: "Solving Bernoulli",
  to: "Solving Bernoulli",
  pivots: {
    "P_{2} + \\frac{1}{2} \\rho v_{2}^{2}": [
      "P_{2} + \\rho v_{2}^{2}",
      "P_{2} - \\rho v_{2}^{2}",
      "P_{2} + \\frac{1}{2} \\rho g v_{2}^{2}",
      "P_{2} - \\frac{1}{2} \\rho g v_{2}^{2}",
    ],
    "(v_{2}^{2} - v_{1}^{2})": [
      "(v_{2} - v_{1})^{2}",
      "(v_{2} + v_{1})^{2}",
      "(v_{1}^{2} - v_{2}^{2})",
      "(v_{1}^{2} + v_{2}^{2})",
    ],
  },
};
const THEMES = {
  dark: ["Default Dark Modern", "vscode-dark"],
  light: ["Default Light Modern", "vscode-light"],
  contrast: ["Default High Contrast", "vscode-high-contrast"],
};

const folder = scratchFolder("screens");
let model: ModelServer;
let editor: Editor;
let ui: Workbench;

beforeAll(async () => {
  cpSync(DOCUMENTS, folder, { recursive: true });
  copyFileSync(sharedPath("corpus/science/physics-bernoulli.md"), join(folder, "physics.md"));
  model = await startModelServer({ reply: scriptedAuthor([...Object.values(SCRIPTS), WORKED_EXAMPLE]) });
  editor = await startEditor({ settings: { "goldenGoose.server.url": model.url } });
  await editor.open({ folder });
  ui = new Workbench(editor.page);
  await ui.command("View: Toggle Primary Side Bar Visibility");
});

afterAll(async () => {
  await Promise.all([editor?.stop(), model?.close()]);
  rmSync(folder, { recursive: true });
});

test.each([
  { file: "proof.md", near: "Suppose that", domain: "maths", drawn: ".katex" },
  { file: "opinion.txt", near: "We agree", domain: "law", drawn: "p" },
  { file: "search.py", near: "while low", domain: "code", drawn: ".hljs-keyword" },
  { file: "physics.md", near: "Substituting known values", domain: "science", drawn: ".katex-display" },
])("$file is drawn in every theme", async ({ file, near, domain, drawn }) => {
  const lines = readFileSync(join(folder, file), "utf8").split("\n");
  await ui.openFile(file);
  await ui.goTo(lines.findIndex((line) => line.includes(near)) + 1);
  await ui.command("Golden Goose: Propose Task from Selection");
  await ui.button(`${file}:\\d+`).waitFor();
  await ui.panel.locator(".pivot-2 .row.wrong").first().waitFor();
  expect(await ui.panel.getByLabel("Domain").inputValue()).toBe(domain);
  expect(await ui.panel.locator(`.passage ${drawn}`).count()).toBeGreaterThan(0);
  expect(await ui.panel.locator(".passage .gap").count()).toBe(1);
  expect(await ui.panel.locator(".unparsed, .notice").count()).toBe(0);
  expect(await ui.panel.locator("main").textContent()).not.toMatch(/<\/?(math|div)|\$/);

  for (const [name, [theme, bodyClass]] of Object.entries(THEMES)) {
    editor.configure({ "goldenGoose.server.url": model.url, "workbench.colorTheme": theme });
    await ui.panel.locator(`body.${bodyClass}`).waitFor();
    await ui.screenshot(`${domain}-${name}`);
  }
});
