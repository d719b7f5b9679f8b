import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

const NAMESPACE = "on-first-use";
const RESOLVING = Symbol();

/** These need the imported module to have run already. */
const NEEDS_ITS_IMPORTS = /^(?:import "|export \*)/m;
/** A stand-in keeps the first value that it reads. */
const CHANGES_ITS_EXPORTS = /^export (?:let|var) /m;

/**
 * esbuild reads an import of a CommonJS module at the moment of use, from an object that shares the prototype of its
 * exports. The value is then kept on that object, so that only the first use is slower.
 */
const standIn = (path: string): string => `
  const get = (_, name, imported) => {
    const value = require(${JSON.stringify(path)})[name];
    Object.defineProperty(imported, name, { value });
    return value;
  };
  module.exports = Object.create(new Proxy({}, { get }), { __esModule: { value: true } });`;

/**
 * Runs each of the project's modules when one of its exports is first used, and not when it is imported. Activation
 * then pays for what it touches, and not for the schemas and readers of every command.
 */
export const modulesOnFirstUse: Plugin = {
  name: "modules-on-first-use",
  setup(plugin) {
    plugin.onResolve({ filter: /^\./, namespace: "file" }, async ({ path, importer, resolveDir, kind, pluginData }) => {
      if (kind !== "import-statement" || pluginData === RESOLVING || !importer.endsWith(".ts")) return undefined;
      const { path: target } = await plugin.resolve(path, { importer, resolveDir, kind, pluginData: RESOLVING });
      const canWait =
        target.endsWith(".ts") &&
        !NEEDS_ITS_IMPORTS.test(readFileSync(importer, "utf8")) &&
        !CHANGES_ITS_EXPORTS.test(readFileSync(target, "utf8"));
      return canWait ? { path: target, namespace: NAMESPACE } : undefined;
    });
    plugin.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({ contents: standIn(path), resolveDir: "." }));
  },
};
