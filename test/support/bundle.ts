import { basename, join } from "node:path";
import { build } from "esbuild";

/** Makes one file in `folder` that Node.js can run, from a program named by its path in the repository. */
export async function bundle(program: string, folder: string): Promise<string> {
  const outfile = join(folder, `${basename(program, ".ts")}.cjs`);
  await build({
    entryPoints: [join(__dirname, "..", "..", program)],
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile,
    logLevel: "error",
  });
  return outfile;
}
