import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { build, type BuildOptions, type BuildResult } from "esbuild";
import { findModules, homeOf, membersUsed, type Modules } from "./layout";
import { linkOnFirstUse, quoted } from "./link";

interface Order {
  /** An absolute path. */
  entry: string;
  outfile: string;
  /** Beside `outfile`. */
  folder?: string;
  /** Large packages, of which only the members in use are kept. */
  trimmed?: readonly string[];
}

/**
 * Builds a program as a small entry, with a file beside it for each folder and each package. A file is read, and a
 * module run, at its first use: even code that never runs takes time to parse.
 */
export async function buildInParts(
  { entry, outfile, folder = "parts", trimmed = [] }: Order,
  options: BuildOptions,
): Promise<BuildResult[]> {
  const modules = await findModules(entry, options);
  const { external = [] } = options;
  const sources = new Map<string, Set<string>>();
  for (const link of [...modules.values()].flatMap((links) => [...links.values()])) {
    if (isBuiltin(link.target) || external.includes(link.target)) continue;
    const { file, key } = homeOf(link, entry);
    sources.set(
      file,
      (sources.get(file) ?? new Set()).add(`exports[${quoted(key)}] = () => require(${quoted(link.target)});`),
    );
  }
  for (const name of trimmed)
    sources.set(homeOf({ target: name, isModule: false }, entry).file, trim(name, modules, entry));

  const linked = (partsFolder: string, file?: string): BuildOptions => ({
    ...options,
    plugins: [linkOnFirstUse({ modules, entry, external, file, partsFolder })],
  });
  return Promise.all([
    build({ ...linked(`./${folder}`), entryPoints: [entry], outfile }),
    ...[...sources].map(([file, lines]) =>
      build({
        ...linked(".", file),
        banner: undefined,
        stdin: { contents: [...lines].sort().join("\n"), resolveDir: dirname(entry) },
        outfile: join(dirname(outfile), folder, file),
      }),
    ),
  ]);
}

function trim(name: string, modules: Modules, entry: string): Set<string> {
  // Types are written like members too.
  const whole = createRequire(entry)(name) as object;
  const members = membersUsed(name, modules).filter((member) => member in whole);
  return new Set([
    `import * as whole from ${quoted(name)};`,
    `export const ${name} = () => ({ ${members.map((member) => `${member}: whole.${member}`).join(", ")} });`,
  ]);
}
