import { dirname, join } from "node:path";
import { build, type BuildOptions, type Plugin } from "esbuild";

const NAMESPACE = "package-apart";
const FOLDER = "packages";
const RESOLVING = Symbol();
const quoted = (text: string): string => JSON.stringify(text);

/** "openai/streaming" is in the same file as "openai", so that they share their classes. */
const fileOf = (specifier: string): string => `${/^(?:@[^/]+\/)?[^/]+/.exec(specifier)?.[0].replace("/", "-")}.js`;

/**
 * Builds each package that the project imports into a file of its own beside the bundle, since even code that does not
 * run takes time to parse. Those in `keep` stay in the bundle, where their unused parts are dropped.
 */
export function packagesApart(options: BuildOptions, keep: readonly string[]): Plugin {
  return {
    name: "packages-apart",
    setup(plugin) {
      const found = new Map<string, string>();
      plugin.onResolve(
        { filter: /^[^.]/, namespace: "file" },
        async ({ path, importer, resolveDir, kind, pluginData }) => {
          if (pluginData === RESOLVING || !importer.endsWith(".ts") || keep.includes(path)) return undefined;
          const target = await plugin.resolve(path, { importer, resolveDir, kind, pluginData: RESOLVING });
          if (target.external || !target.path) return undefined;
          found.set(path, target.path);
          return { path, namespace: NAMESPACE, sideEffects: target.sideEffects };
        },
      );
      plugin.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
        contents: `module.exports = require(${quoted(`./${FOLDER}/${fileOf(path)}`)})[${quoted(path)}]();`,
      }));
      plugin.onResolve({ filter: /./, namespace: NAMESPACE }, () => ({ external: true }));

      plugin.onEnd(async () => {
        const sources = new Map<string, string>();
        for (const [specifier, path] of [...found].sort()) {
          const entry = `exports[${quoted(specifier)}] = () => require(${quoted(path)});\n`;
          sources.set(fileOf(specifier), (sources.get(fileOf(specifier)) ?? "") + entry);
        }
        const folder = join(dirname(plugin.initialOptions.outfile ?? ""), FOLDER);
        await Promise.all(
          [...sources].map(([file, contents]) =>
            build({ ...options, stdin: { contents, resolveDir: "." }, outfile: join(folder, file) }),
          ),
        );
      });
    },
  };
}
