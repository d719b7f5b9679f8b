import type { Range } from "./range";

/** How a passage is written, which decides how it is split and drawn. */
export const SYNTAXES = ["plain", "markdown", "latex", "code"] as const;
export type Syntax = (typeof SYNTAXES)[number];

/** A formula or a piece of code, with its delimiters. Prose rules do not apply inside it. */
export interface Atom extends Range {
  kind: "maths" | "code";
  /** Set apart from the text, as a display formula or a fenced block is. */
  display: boolean;
}

const MATHS_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath";
const WITHIN_PARAGRAPH = String.raw`(?!\n[ \t]*\n)`;

const PATTERNS = {
  // Bare tildes directly under a line of text underline a title.
  fence: String.raw`^(?!(?<=\S\n)~+[ \t]*$)[ \t]*(?<rail>\x60{3,}|~{3,})[^\x60\n]*$[^]*?(?:^[ \t]*\k<rail>[\x60~]*[ \t]*$|(?![^]))`,
  ticks: String.raw`(?<!\x60)(?<run>\x60+)(?!\x60)(?:${WITHIN_PARAGRAPH}[^])+?(?<!\x60)\k<run>(?!\x60)`,
  listing: String.raw`\\begin\{(?<listingName>verbatim|lstlisting|minted)\}[^]*?\\end\{\k<listingName>\}`,
  verb: String.raw`\\verb\*?(?<bar>[^a-zA-Z\s]).*?\k<bar>`,
  display: String.raw`\$\$(?:${WITHIN_PARAGRAPH}[^])+?\$\$|\\\[(?:${WITHIN_PARAGRAPH}(?!(?<!\\)\\\[)[^])+?\\\]|\\begin\{(?<name>(?:${MATHS_ENVIRONMENTS})\*?)\}[^]*?\\end\{\k<name>\}`,
  parens: String.raw`\\\((?:${WITHIN_PARAGRAPH}(?!\\\()[^])+?\\\)`,
  texDollar: String.raw`\$(?:\\[^]|${WITHIN_PARAGRAPH}[^$\\])+\$`,
  // Pandoc's rule, which leaves "$5 and $10" alone: no space inside the dollars, and no digit after them.
  dollar: String.raw`\$(?!\s)(?:\\[^]|${WITHIN_PARAGRAPH}[^$\\\x60])+(?<!\s)\$(?!\d)`,
};
type PatternName = keyof typeof PATTERNS;

function scanner(...names: PatternName[]): RegExp {
  const escaped = String.raw`\\[\\$\x60]`;
  return new RegExp([...names.map((name) => `(?<${name}>${PATTERNS[name]})`), escaped].join("|"), "gm");
}

/** Every pattern needs one of these, and most prose has none. */
const ATOM_SIGNS = ["$", "\\", "`", "~~~"];
const CODE_SIGNS = ["`", "~~~", "\\verb", "\\begin"];
const PROSE_SCANNER = scanner("fence", "ticks", "display", "parens", "dollar");
const LATEX_SCANNER = scanner("listing", "verb", "display", "parens", "texDollar");

/** The formulas and code in a text, in order. A text that is all code has none. */
export function findAtoms(text: string, syntax: Syntax): Atom[] {
  if (syntax === "code" || !ATOM_SIGNS.some((sign) => text.includes(sign))) return [];
  const atoms: Atom[] = [];
  for (const match of text.matchAll(syntax === "latex" ? LATEX_SCANNER : PROSE_SCANNER)) {
    const { fence, ticks, listing, verb, display, parens, texDollar, dollar } = match.groups ?? {};
    const code = fence ?? ticks ?? listing ?? verb;
    if (!code && !(display ?? parens ?? texDollar ?? dollar)) continue;
    atoms.push({
      start: match.index,
      end: match.index + match[0].length,
      kind: code ? "code" : "maths",
      display: Boolean(fence ?? listing ?? display),
    });
  }
  return atoms;
}

/** The formula or code that a range lies strictly inside, if any. */
export function hostAtom(text: string, syntax: Syntax, range: Range): Atom | undefined {
  return findAtoms(text, syntax).find((atom) => atom.start < range.start && range.end < atom.end);
}

/** How a part of a text is written, when it is taken out on its own. */
export function syntaxAt(text: string, syntax: Syntax, range: Range): Syntax {
  if (!CODE_SIGNS.some((sign) => text.includes(sign))) return syntax;
  return hostAtom(text, syntax, range)?.kind === "code" ? "code" : syntax;
}
