import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { DOCUMENTS } from "../support/samples";

/** Bundles the suite and lays out its workspace, for either launcher. */
export async function prepareHostSuite(scratch: string) {
  const extension = join(__dirname, "..", "..");
  // The suite must lie inside the extension to be given the same `vscode` module.
  const suite = join(extension, "test-output", "host-suite.js");
  await build({
    entryPoints: [join(__dirname, "suite.ts")],
    outfile: suite,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  cpSync(DOCUMENTS, join(scratch, "first"), { recursive: true });
  mkdirSync(join(scratch, "second"));
  const workspace = join(scratch, "two.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: "first" }, { path: "second" }] }));
  return { extension, suite, workspace, result: join(scratch, "first", "result.json") };
}
