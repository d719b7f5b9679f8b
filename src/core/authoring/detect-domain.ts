import { hide } from "../documents/text";
import type { Domain } from "../task/domain";
import { findAtoms, type Syntax } from "../task/markup";

const words = (list: string, unspaced: string): RegExp => new RegExp(`\\b(?:${list})|${unspaced}`, "gi");

/** Word stems that are common in one field and rare in the others. */
const VOCABULARY: Record<Exclude<Domain, "general">, RegExp> = {
  maths: words(
    "theorem|lemma|proof|corollary|integers?\\b|polynomial|convex|algebra|matri[xc]|(?:in|sur|bi)jective|isomorph|finite|infinite|" +
      "inequalit|derivative|integral|induction|contradiction|subset|primes?\\b|divisib|converge|irrational|beweis",
    "定理|证明|証明|引理",
  ),
  code: words(
    "algorithm|compil|array|pointer|runtime|recursi|loop|thread|strings?\\b|variable|heap|stack\\b|mutex|struct\\b|" +
      "implement|iterat|program|speicher|complexity",
    "算法|排序|数组|関数|変数|メモリ",
  ),
  science: words(
    "energy|pressure|velocity|molecul|enzyme|protein|experiment|fluid|temperature|momentum|densit|reaction|electr|" +
      "gravit|wave|atom|species|inhibit|kinetic|ocean|acceleration|mass\\b|cells?\\b",
    "能量|压强|实验|分子",
  ),
  security: words(
    "attack|vulnerab|exploit|csrf|xss|injection|malware|password|authenticat|encrypt|cryptograph|credential|" +
      "cve-|phishing|cookie|adversar|privilege escalation|tls\\b",
    "攻击|漏洞|脆弱性|التشفير|هجوم|هجمات",
  ),
  law: words(
    "court|plaintiff|defendant|appell|statut|jurisdiction|u\\.s\\.c|petitioner|respondent|judgment|attorney|" +
      "contract|liabilit|tort\\b|jury|counsel|negligen|gericht",
    "法院|原告|被告|§",
  ),
};

const MIN_SCORE = 2;
/** The rest of the document decides when the passage says little. */
const SURROUNDINGS_WEIGHT = 3;
const SURROUNDINGS_LENGTH = 20_000;

export function detectDomain(passage: { text: string; syntax: Syntax }, document = ""): Domain {
  if (passage.syntax === "code") return "code";
  const own = countCues(passage.text, passage.syntax);
  const around = cuesAround(document.slice(0, SURROUNDINGS_LENGTH), passage.syntax);
  const aroundTotal = Math.max(
    10,
    [...around.values()].reduce((sum, count) => sum + count),
  );
  let best: { domain: Domain; score: number } = { domain: "general", score: MIN_SCORE - 0.001 };
  for (const [domain, count] of own) {
    const score = count + (SURROUNDINGS_WEIGHT * (around.get(domain) ?? 0)) / aroundTotal;
    if (score > best.score) best = { domain, score };
  }
  return best.domain;
}

/** A batch asks about one document many times in a row. */
let last: { text: string; syntax: Syntax; cues: Map<Domain, number> } | undefined;

function cuesAround(text: string, syntax: Syntax): Map<Domain, number> {
  if (last?.text !== text || last.syntax !== syntax) last = { text, syntax, cues: countCues(text, syntax) };
  return last.cues;
}

function countCues(text: string, syntax: Syntax): Map<Domain, number> {
  const atoms = findAtoms(text, syntax);
  const prose = hide(text, atoms);
  // Formulas are as much at home in physics, so they count for little.
  const fromAtoms: Partial<Record<Domain, number>> = {
    maths: Math.min(MIN_SCORE, atoms.filter((atom) => atom.kind === "maths").length / 2),
    code: Math.min(MIN_SCORE, atoms.filter((atom) => atom.kind === "code").length / 2),
  };
  return new Map(
    (Object.entries(VOCABULARY) as [Domain, RegExp][]).map(([domain, pattern]) => [
      domain,
      (prose.match(pattern)?.length ?? 0) + (fromAtoms[domain] ?? 0),
    ]),
  );
}
