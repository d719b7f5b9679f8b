import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { run } from "../../src/cli/program";

interface Options {
  env?: Record<string, string>;
  /** What the user types at a terminal. Without it there is no terminal. */
  typed?: string;
  signal?: AbortSignal;
  packageFolder?: string;
}

/** Runs the command line in this process. */
export async function cli(args: (string | number)[], { env = {}, typed, signal, packageFolder }: Options = {}) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = Promise.all([text(stdout), text(stderr)]);
  const code = await run(args.map(String), {
    stdin: Object.assign(Readable.from([typed ?? ""]), { isTTY: typed !== undefined }),
    stdout,
    stderr,
    // Never the user's own models, or the real hub.
    env: { GOLDEN_GOOSE_MODELS: __dirname, HF_ENDPOINT: "none", ...env },
    signal: signal ?? new AbortController().signal,
    packageFolder: packageFolder ?? join(__dirname, "..", ".."),
  });
  stdout.end();
  stderr.end();
  const [out, err] = await printed;
  return { code, out, err };
}
