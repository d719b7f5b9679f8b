import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import picomatch from "picomatch";
import * as z from "zod";
import { GooseError, messageOf } from "../errors";
import { Replacements } from "./replacements";

export const RULES_FILE = "golden-goose.json";

const creditSchema = z.strictObject({ licence: z.string().optional(), credit: z.string().optional() });
export type Credit = z.infer<typeof creditSchema>;

/** Strict, because a misspelt key would otherwise let confidential names through in silence. */
const rulesSchema = z.strictObject({
  replacements: z.record(z.string().trim().min(1), z.string()).default({}),
  sources: z.record(z.string().min(1), creditSchema).default({}),
});

type RulesFile = z.infer<typeof rulesSchema> & { folder: string };

/** What a workspace has laid down about its text. */
export interface WorkspaceRules {
  replacements: Replacements;
  creditFor(documentPath: string): Credit;
}

export interface SourceRules {
  replacements: Replacements;
  credit: Credit;
}

const known = new Map<string, { stamp: string; rules: WorkspaceRules }>();

/** The rules of every rules file in or above these folders. Nearer files and later patterns win. */
export function rulesAbove(...folders: string[]): WorkspaceRules {
  const found = [...new Set(folders.flatMap(ancestors))]
    .map((folder) => join(folder, RULES_FILE))
    .map((path) => ({ path, stats: existsSync(path) ? statSync(path) : undefined }))
    .filter(({ stats }) => stats);
  const paths = found.map(({ path }) => path);
  const stamp = found.map(({ stats }) => `${stats?.mtimeMs} ${stats?.size}`).join();
  let entry = known.get(paths.join());
  if (entry?.stamp !== stamp) known.set(paths.join(), (entry = { stamp, rules: combine(paths) }));
  return entry.rules;
}

/** Outermost first. */
function ancestors(folder: string): string[] {
  const here = resolve(folder);
  return dirname(here) === here ? [here] : [...ancestors(dirname(here)), here];
}

function combine(paths: string[]): WorkspaceRules {
  const files = paths.map(readRules);
  const credits = files.flatMap(({ folder, sources }) =>
    Object.entries(sources).map(([pattern, credit]) => {
      const isMatch = picomatch([pattern, `${pattern}/**`], { dot: true });
      const applies = (path: string): boolean =>
        [relative(folder, path).split(sep).join("/")].some((own) => own === pattern || isMatch(own));
      return { applies, credit };
    }),
  );
  const creditFor = (path: string): Credit =>
    credits.reduce<Credit>(
      (merged, { applies, credit }) => (applies(resolve(path)) ? { ...merged, ...credit } : merged),
      {},
    );
  try {
    const replacements = new Replacements(
      Object.fromEntries(files.flatMap((file) => Object.entries(file.replacements))),
    );
    return { replacements, creditFor };
  } catch (error) {
    throw unusable(paths.join(" or "), messageOf(error));
  }
}

function readRules(path: string): RulesFile {
  const bytes = readFileSync(path);
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  if (text.includes("\ufffd")) throw unusable(path, "it is not saved as UTF-8");
  if (!text.trim()) throw unusable(path, "it is empty, perhaps after a failed save");
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw unusable(
      path,
      `${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split("\n").length}`,
    );
  const rules = rulesSchema.safeParse(value);
  if (!rules.success) throw unusable(path, z.prettifyError(rules.error).replace(/✖ |\n +→/g, ""));
  return { ...rules.data, folder: dirname(path) };
}

const unusable = (path: string, cause: string): GooseError =>
  new GooseError(`${path} cannot be used: ${cause}. Nothing is sent or stored until it is mended.`);
