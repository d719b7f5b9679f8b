import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import type { Plugin } from "esbuild";
import { homeOf, type Link, type Modules } from "./layout";

const NAMESPACE = "link";
const STAND_IN = "stand-in";
export const quoted = (text: string): string => JSON.stringify(text);

/** These need the imported module to have run already. */
const NEEDS_ITS_IMPORTS = /^(?:import "|export \*)/m;
/** A stand-in keeps the first value that it reads. */
const CHANGES_ITS_EXPORTS = /^export (?:let|var) /m;

/**
 * esbuild reads an import of a CommonJS module at the moment of use, from an object that shares the prototype of its
 * exports. The value is then kept on that object, so that only the first use is slower.
 */
const STAND_IN_SOURCE = `module.exports = (load) => {
  const get = (_, name, imported) => Object.defineProperty(imported, name, { value: load()[name] })[name];
  return Object.create(new Proxy({}, { get }), { __esModule: { value: true } });
};`;

export interface Linking {
  modules: Modules;
  entry: string;
  /** Those that the host provides. */
  external: readonly string[];
  /** The part that is being built, and the way from it to the others. */
  file?: string;
  partsFolder: string;
}

/** Turns each import into a call on the part that holds it, made when one of its exports is first used. */
export function linkOnFirstUse({ modules, entry, external, file, partsFolder }: Linking): Plugin {
  const canWait = (importer: string, { target, isModule, kind }: Link): boolean =>
    kind === "import-statement" &&
    !NEEDS_ITS_IMPORTS.test(readFileSync(importer, "utf8")) &&
    (isModule ? !CHANGES_ITS_EXPORTS.test(readFileSync(target, "utf8")) : external.includes(target));

  function loading(link: Link): string {
    const home = homeOf(link, entry);
    return home.file === file || external.includes(link.target)
      ? `require(${quoted(link.target)})`
      : `require(${quoted(`${partsFolder}/${home.file}`)})[${quoted(home.key)}]()`;
  }

  return {
    name: "link-on-first-use",
    setup(plugin) {
      plugin.onResolve({ filter: /./, namespace: "file" }, ({ path, importer }) => {
        const link = modules.get(importer)?.get(path);
        if (!link || isBuiltin(link.target)) return undefined;
        const load = loading(link);
        const code = canWait(importer, link) ? `require(${quoted(STAND_IN)})(() => ${load})` : load;
        return { path: `module.exports = ${code};`, namespace: NAMESPACE };
      });
      plugin.onResolve({ filter: /./, namespace: NAMESPACE }, ({ path }) => {
        if (path === STAND_IN) return { path: STAND_IN_SOURCE, namespace: NAMESPACE };
        return { path, external: !modules.has(path) };
      });
      // Each of these is named by its own code, so that equal ones are built once.
      plugin.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ contents: path }));
    },
  };
}
