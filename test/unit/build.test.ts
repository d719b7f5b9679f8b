import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { buildInParts } from "../../scripts/build/in-parts";
import { licenceNotices } from "../../scripts/build/notices";
import { temporaryFolder } from "../support/files";

/** Bundles main.ts as the extension is bundled, and runs it. */
async function bundled(files: Record<string, string>, trimmed: string[] = []) {
  const folder = realpathSync(temporaryFolder());
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const outfile = join(folder, "dist", "main.js");
  await buildInParts(
    { entry: join(folder, "main.ts"), outfile, trimmed },
    { bundle: true, minify: true, platform: "node", mainFields: ["module", "main"] },
  );
  const printed = execFileSync(process.execPath, [outfile], { encoding: "utf8" }).trim().split("\n");
  const parts = join(folder, "dist", "parts");
  const partsCode = readdirSync(parts).map((file) => readFileSync(join(parts, file), "utf8"));
  return { printed, code: readFileSync(outfile, "utf8"), partsCode: partsCode.join() };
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

test("a folder's file is read at its first use, and folders may use each other", async () => {
  const { printed } = await bundled({
    "main.ts": `import { near } from "./near/one"; import { far } from "./far/one";
      const read = () => console.log(Object.keys(require.cache).filter((path) => path.includes("parts")).length);
      read(); near.push("main"); read(); console.log(far().join()); read();
      void import("./near/two").then(({ again }) => console.log(again() === near));`,
    "near/one.ts": `export const near: string[] = [];`,
    "near/two.ts": `import { far } from "../far/one"; export const again = () => far();`,
    "far/one.ts": `import { near } from "../near/one"; export const far = () => near;`,
  });
  expect(printed).toEqual(["0", "1", "main", "2", "true"]);
});

test("a trimmed package keeps only the members in use, and must be imported whole", async () => {
  const big = { "node_modules/big/index.js": `export const small = () => "wanted", huge = () => "surplus";` };
  const sources = {
    ...big,
    "node_modules/big/package.json": `{ "main": "old.cjs", "module": "index.js" }`,
    "node_modules/big/old.cjs": `exports.small = exports.huge = 1;`,
  };
  const main = `import * as b from "big"; const word: b.Word = b\n  .small(); console.log(word);`;
  const { printed, partsCode } = await bundled({ ...sources, "main.ts": main }, ["big"]);
  expect([printed, partsCode.includes("surplus")]).toEqual([["wanted"], false]);
  const named = `import { small } from "big"; small();`;
  await expect(bundled({ ...sources, "main.ts": named }, ["big"])).rejects.toThrow('with "import * as"');
});

test("the notices hold the licence of each bundled package once, and of no other", async () => {
  const contents = `export * from "zod"; export * from "zod/mini"; export { default } from "openai";`;
  const stdin = { contents, resolveDir: process.cwd() };
  const result = await build({ stdin, bundle: true, platform: "node", metafile: true, write: false });
  const notices = licenceNotices([result, result]);
  expect(notices.match(/^\S+(?= \d\S* \(\S+\)$)/gm)).toEqual(["openai", "zod"]);
  for (const name of ["openai", "zod"])
    expect(notices).toContain(readFileSync(join("node_modules", name, "LICENSE"), "utf8").trim());
});
