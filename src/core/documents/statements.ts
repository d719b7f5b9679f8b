import type { Syntax } from "../task/markup";
import { cut, type Range } from "../task/range";
import type { Block } from "./document";

const STATEMENTS = "theorem|lemma|proposition|corollary|claim|example|exercise|problem";
const LATEX_STATEMENT = new RegExp(String.raw`^\\begin\{(?:${STATEMENTS}|thm|lem|prop|cor|ex|prob)\*?\}`);
const LATEX_PROOF = /^\\begin\{(?:proof|solution)\}/;
const STATEMENT = new RegExp(String.raw`^[*_]{0,2}(?:${STATEMENTS})(?: [\d.]+)?(?:[*_.:]| \()`, "i");
const PROOF = /^[*_]{0,2}(?:proof|solution)[*_.:]/i;

export const opensStatement = (block: string, syntax: Syntax): boolean =>
  (syntax === "latex" ? LATEX_STATEMENT : STATEMENT).test(block);
export const opensProof = (block: string, syntax: Syntax): boolean =>
  (syntax === "latex" ? LATEX_PROOF : PROOF).test(block);

const END_OF_PROOF = /(?:[∎□■]|\\(?:blacksquare|square|Box|qed)\b|\bQ\.?E\.?D\b)\W*$/;
/** Outside LaTeX a proof often has no end mark. It is taken to run on to the next heading, or to this length. */
const USUAL_PROOF_LENGTH = 1500;

/** Each theorem or problem that the text itself announces, with its proof or solution. */
export function findStatements(text: string, syntax: Syntax, blocks: Block[]): Range[] {
  if (syntax === "code") return [];
  const [statement, proof] = syntax === "latex" ? [LATEX_STATEMENT, LATEX_PROOF] : [STATEMENT, PROOF];
  const groups: Range[] = [];
  let open: Range | undefined;
  let depth = 0;
  let provingUntil = 0;
  for (const block of blocks) {
    const part = cut(text, block);
    if (block.kind === "heading") depth = 0;
    if (block.kind === "heading" || statement.test(part)) provingUntil = 0;
    const isInside = depth > 0 || block.start < provingUntil;
    if (syntax !== "latex" && proof.test(part)) provingUntil = block.start + USUAL_PROOF_LENGTH;
    if (END_OF_PROOF.test(part)) provingUntil = 0;
    const carriesOn = isInside || proof.test(part) || block.kind === "maths" || /^\p{Ll}/u.test(part);
    if (open && carriesOn) open.end = block.end;
    else if (statement.test(part) || proof.test(part)) groups.push((open = { start: block.start, end: block.end }));
    else open = undefined;
    if (open && syntax === "latex" && block.kind !== "code") {
      depth = Math.max(0, depth + part.split("\\begin{").length - part.split("\\end{").length);
    }
  }
  return groups;
}
