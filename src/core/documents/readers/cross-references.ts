import { type Pass, replacing } from "../mapped-text";
import { hideCode } from "./tidy";

/** By the start of a label, or by the markup that carries it. */
const NOUNS: [RegExp, string][] = [
  [/^fig|<figure|<img|!\[/i, "figure"],
  [/^tab(?:le|[^a-z])|<table/i, "table"],
  [/^eq|equation/i, "equation"],
  [/example/i, "example"],
  [/exercise|problem/i, "exercise"],
];
const nounFor = (hint: string): string | undefined => NOUNS.find(([pattern]) => pattern.test(hint))?.[1];

/** A label in a form that can also stand in a formula's `\tag`. */
export const tagFor = (label: string): string => label.trim().replace(/[^\p{L}\d.:]+/gu, "-");

/**
 * Words for a reference whose number only the publishing tool knows. An equation keeps its label, since a derivation
 * cites several and must tell them apart.
 */
export function referenceWords(hint: string, text: string, offset: number, label?: string, part?: string): string {
  const before = text.slice(Math.max(0, offset - 20), offset);
  const noun = nounFor(hint) ?? (part ? "figure" : undefined);
  const isNamed = /\b(?:eq|eqn|equation|fig|figure|table|section|chapter|appendix)s?\.?\s$/i.test(before);
  if (label && (isNamed || noun === "equation")) return `(${tagFor(label)})`;
  const words = `${part ? `part ${part} of ` : ""}${noun ? `the ${noun}` : "another section"}`;
  const opensSentence = /(?:^|\n\s*\n|(?<!e\.g|i\.e|cf)[.!?]\)?\s+)\(?$/.test(before);
  return opensSentence ? words.charAt(0).toUpperCase() + words.slice(1) : words;
}

const PLACEHOLDER = /\[\\?\[link\\?\]\]\([^\s()#]*(?:#([^\s()]*))?\)(?: ?(\([a-z]\))| (example|exercise|figure)\b)?/g;
const SPHINX_ROLE = /(?::(numref|eqref|ref):|\{(numref|eq|ref)\})`([\w:.-]+)`|( ?:cite[a-z]?:`[^`\n]+`)/g;

/** OpenStax writes every cross-reference as "[link]", and Sphinx's Markdown dialects write a role and a label. */
export const wordCrossReferences: Pass = (text) => {
  if (!/link\\?\]\]|ref[:}]`|\{eq\}`|:cite/.test(text)) return [];
  const hidden = hideCode(text, "markdown");
  const targets = new Map(
    Array.from(hidden.matchAll(/\{: ?#([\w:.-]+)|\bid="([^"\n]+)"/g), ({ 1: listed, 2: id, index }) => {
      const start = listed ? hidden.lastIndexOf("\n", index) + 1 : hidden.lastIndexOf("<", index);
      return [listed ?? id, hidden.slice(start, listed ? start + 20 : index + 80).split(">")[0] ?? ""];
    }),
  );
  const placeholders = replacing(hidden, PLACEHOLDER, ({ 1: id, 2: part, 3: noun, index }) =>
    referenceWords(noun ?? targets.get(id) ?? "", text, index, undefined, part),
  );
  const roles = replacing(text, SPHINX_ROLE, ({ 1: role, 2: mystRole, 3: label = "", 4: citation, index }) => {
    // A bracketed key reads as the citation that it is.
    if (citation) return citation.replace(/:cite\w?:`(.*)`/, "[$1]");
    return referenceWords((role ?? mystRole)?.startsWith("eq") ? "eq" : label, text, index, label);
  });
  return [...placeholders, ...roles.filter(({ start }) => hidden[start] === text[start])];
};
