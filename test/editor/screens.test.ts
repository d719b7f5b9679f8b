import { copyFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { useSitting } from "../rigs/sitting";
import { sharedPath } from "../support/files";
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

const at = useSitting({
  reply: scriptedAuthor([...Object.values(SCRIPTS), WORKED_EXAMPLE]),
  prepare(folder) {
    cpSync(DOCUMENTS, folder, { recursive: true });
    copyFileSync(sharedPath("corpus/science/physics-bernoulli.md"), join(folder, "physics.md"));
  },
});

beforeAll(() => at.ui.command("View: Toggle Primary Side Bar Visibility"));

test.each([
  { file: "proof.md", near: "Suppose that", domain: "maths", drawn: ".katex" },
  { file: "opinion.txt", near: "We agree", domain: "law", drawn: "p" },
  { file: "search.py", near: "while low", domain: "code", drawn: ".hljs-keyword" },
  { file: "physics.md", near: "Substituting known values", domain: "science", drawn: ".katex-display" },
])("$file is drawn in every theme", async ({ file, near, domain, drawn }) => {
  const { ui, folder } = at;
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

  for (const theme of ["dark", "light", "high-contrast"] as const) {
    await at.setTheme(theme);
    await ui.screenshot(`${domain}-${theme}`);
  }
});
