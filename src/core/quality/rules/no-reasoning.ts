import type { Rule } from "../rule";

const SIGNPOST =
  /^(?:see\b|cf\.|id\.|ibid|for (?:more|further) (?:details|information|reading)|in (?:this|the (?:next|following)) (?:section|chapter|lesson|paper)|(?:this|the next) (?:section|chapter) |we (?:will|shall) (?:now )?(?:discuss|see|turn|return)|thanks? (?:you|to)|copyright|©|all rights reserved|(?:fig(?:ure|\.)|table) \d\S* (?:shows|lists))/i;
const CITATION = /^(?:[\p{Lu}&][\w.,'&-]* )+v\. .*\d.*\(.*\d{4}\)\.?$/u;
const INFERENCE = /\b(?:because|since|therefore|hence|thus|so that|implies)\b|[=<>≤≥]/i;
const INERT_CODE = /^\s*(?:$|\/\/|#(?:\s|include)|\/?\*|import\b|from \S+ import\b|[{}]\s*$)/;

function kindOf(span: string): string | undefined {
  if (INFERENCE.test(span)) return undefined;
  if (/^#{1,6} .*$|^\\(?:sub)*section\*?\{.*\}$/.test(span)) return "a heading";
  if (/^\W*https?:\/\/\S+$/.test(span)) return "an address";
  if (CITATION.test(span)) return "a citation";
  return SIGNPOST.test(span) && span.length < 200 ? "a signpost" : undefined;
}

export const noReasoning: Rule = {
  name: "no-reasoning",
  severity: "warning",
  *check({ key, gapSyntax }) {
    if (!key.trim()) return;
    const isInert = key.split("\n").every((line) => INERT_CODE.test(line));
    const kind = gapSyntax === "code" ? isInert && "comments or imports" : kindOf(key.trim());
    if (kind) yield { message: `The hidden span is only ${kind}, so there is nothing to reason out.` };
  },
};
