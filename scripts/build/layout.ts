import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { build, type BuildOptions, type ImportKind } from "esbuild";

/** One import of one of the project's modules. */
export interface Link {
  /** A module's absolute path, or the name that a package is imported by. */
  target: string;
  isModule: boolean;
  kind: ImportKind;
}

/** The project's modules by their absolute paths, each with its imports as they are written. */
export type Modules = Map<string, Map<string, Link>>;

/** esbuild lists its own helpers, and imports that turn out to be unused, as if they were packages. */
const isDropped = (path: string, external = false): boolean => external && /^[.<]/.test(path);

export async function findModules(entry: string, options: BuildOptions): Promise<Modules> {
  const { metafile } = await build({
    ...options,
    entryPoints: [entry],
    packages: "external",
    alias: undefined,
    minify: false,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const linkOf = ({ path, external, kind }: { path: string; external?: boolean; kind: ImportKind }): Link => ({
    target: external ? path : resolve(path),
    isModule: !external,
    kind,
  });
  return new Map(
    Object.entries(metafile.inputs).map(([path, { imports }]) => [
      resolve(path),
      new Map(
        imports
          .filter(({ path, external }) => !isDropped(path, external))
          .map((one) => [one.original ?? one.path, linkOf(one)]),
      ),
    ]),
  );
}

/** Where a module or a package is kept: in which file, and under which key of its exports. */
export interface Home {
  file: string;
  key: string;
}

/** A folder's modules share a file. So do "openai" and "openai/streaming", which must share their classes. */
export function homeOf({ target, isModule }: Pick<Link, "target" | "isModule">, entry: string): Home {
  if (!isModule) return { file: `${/^(?:@[^/]+\/)?[^/]+/.exec(target)?.[0].replace("/", "-")}.js`, key: target };
  const key = relative(dirname(entry), target).replaceAll("\\", "/");
  return { file: `${["own", ...key.split("/").slice(0, -1)].join(".")}.js`, key };
}

/** The members that the modules use of a package which they all import with `import * as`. */
export function membersUsed(name: string, modules: Modules): string[] {
  const members = [...modules].flatMap(([path, links]) => {
    if (!links.has(name)) return [];
    const source = readFileSync(path, "utf8");
    const alias = new RegExp(`import \\* as (\\w+) from "${name}"`).exec(source)?.[1];
    if (!alias) throw new Error(`${path} must import ${name} with "import * as".`);
    return source.match(new RegExp(`(?<=\\b${alias}\\s*\\.)\\w+`, "g")) ?? [];
  });
  return [...new Set(members)].sort();
}
