import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { expect, test } from "vitest";
import { modulesOnFirstUse } from "../../scripts/build/modules-on-first-use";
import { packagesApart } from "../../scripts/build/packages-apart";
import { temporaryFolder } from "../support/files";

/** Bundles main.ts as the extension is bundled, and runs it. */
async function bundled(files: Record<string, string>) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const options: BuildOptions = { bundle: true, minify: true, platform: "node" };
  const outfile = join(folder, "dist", "main.js");
  const plugins = [modulesOnFirstUse, packagesApart(options, [])];
  await build({ ...options, entryPoints: [join(folder, "main.ts")], outfile, plugins });
  const printed = execFileSync(process.execPath, [outfile], { encoding: "utf8" }).trim().split("\n");
  return { printed, code: readFileSync(outfile, "utf8") };
}

test("a module runs once, when it is first used, and its classes are the same everywhere", async () => {
  const { printed } = await bundled({
    "main.ts": `import { Fault } from "./fault"; import { raise } from "./raise"; import { unused } from "./unused";
      console.log("start"); console.log(String(raise() instanceof Fault)); export const later = () => unused;`,
    "fault.ts": `console.log("fault"); export class Fault {}`,
    "raise.ts": `import { Fault } from "./fault"; console.log("raise"); export const raise = () => new Fault();`,
    "unused.ts": `console.log("unused"); export const unused = 1;`,
  });
  expect(printed).toEqual(["start", "raise", "fault", "true"]);
});

test("side effects, re-exports and variables work as in any other build", async () => {
  const { printed } = await bundled({
    "main.ts": `import { one } from "./all"; import { two } from "./some"; import { count, bump } from "./counter";
      const before = count; bump(); console.log([one, two, before, count].join());`,
    "all.ts": `export * from "./numbers";`,
    "some.ts": `import "./effect";\nexport { two } from "./numbers";`,
    "effect.ts": `console.log("effect");`,
    "numbers.ts": `export const one = 1, two = 2;`,
    "counter.ts": `export let count = 0;\nexport const bump = () => count++;`,
  });
  expect(printed).toEqual(["effect", "1,2,0,1"]);
});

test("packages stay out of the bundle, and the parts of one share their code", async () => {
  const { printed, code } = await bundled({
    "main.ts": `import Client from "@lib/modern"; import { made } from "@lib/modern/part"; import old from "old";
      import { sep } from "node:path"; console.log([made instanceof Client, old(), sep.length].join());
      void import("late").then(({ word }) => console.log(word));`,
    "node_modules/@lib/modern/index.js": `export default class Client {}`,
    "node_modules/@lib/modern/part.js": `import Client from "./index.js"; export const made = new Client();`,
    "node_modules/old/index.js": `module.exports = () => "bulky";`,
    "node_modules/late/index.js": `export const word = "belated";`,
  });
  expect(printed).toEqual(["true,bulky,1", "belated"]);
  expect(code).not.toMatch(/bulky|belated/);
});
