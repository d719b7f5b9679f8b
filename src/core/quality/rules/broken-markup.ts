import { findAtoms, type Syntax } from "../../task/markup";
import { letterOf, MASK } from "../../task/row";
import type { Rule } from "../rule";

const occurrences = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
/** Both patterns need one of `signs`, and most text has none. */
const surplus = (open: RegExp, close: RegExp, signs: string[]) => (text: string) =>
  signs.some((sign) => text.includes(sign)) ? occurrences(text, open) - occurrences(text, close) : 0;

const PAIRS = {
  // Counted together, because of intervals such as [0, 1).
  brackets: surplus(/[([（]/g, /[)\]）]/g, [..."()[]（）"]),
  braces: surplus(/(?<!\\)\{/g, /(?<!\\)\}/g, ["{", "}"]),
  "\\left and \\right": surplus(/\\left\b/g, /\\right\b/g, ["\\"]),
  "\\begin and \\end": surplus(/\\begin\{/g, /\\end\{/g, ["\\"]),
};

/** A dollar sign outside any formula, with LaTeX after it. Prices have none. */
function hasOpenFormula(text: string, syntax: Syntax, atoms = findAtoms(text, syntax)): boolean {
  if (syntax === "code" || !text.includes("$")) return false;
  const prose = atoms.reduceRight((rest, atom) => rest.slice(0, atom.start) + rest.slice(atom.end), text);
  return /(?<!\\)\$(?!\d+[\s,.])[^$\n]{0,40}?(?:\\[a-zA-Z]{2}|[\^_][{\d]|\w = )/.test(prose);
}

export const brokenMarkup: Rule = {
  name: "broken-markup",
  severity: "warning",
  *check({ task, body, key, right, syntax }) {
    if (right < 0) return;
    const filled = (option: string): string => body.replace(MASK, () => option);
    const whole = filled(key);
    const atoms = findAtoms(whole, syntax);
    const formulas = atoms.filter((atom) => atom.kind === "maths");
    const isBroken = (latex: string): boolean => PAIRS.braces(latex) !== 0 || PAIRS["\\left and \\right"](latex) !== 0;
    const isOpen = hasOpenFormula(whole, syntax, atoms);
    if (isOpen || formulas.some((atom) => isBroken(whole.slice(atom.start, atom.end)))) {
      yield { message: "A formula in the passage or its right answer is not closed properly." };
    }
    // A span may end inside a bracket, so a wrong option is held to the right one's balance.
    const balances = Object.entries(PAIRS).map(([name, balance]) => ({ name, balance, ofKey: balance(key) }));
    for (const [index, option] of task.options.entries()) {
      const unpaired = balances.find(({ balance, ofKey }) => balance(option) !== ofKey)?.name;
      const dollars = (occurrences(option, /\$/g) + occurrences(key, /\$/g)) % 2 === 1;
      const fault =
        unpaired ?? (dollars && !isOpen && hasOpenFormula(filled(option), syntax) ? "dollar signs" : undefined);
      if (fault)
        yield {
          message: `Option ${letterOf(index)} and the right answer differ in unpaired ${fault}.`,
          options: [index],
        };
    }
  },
};
