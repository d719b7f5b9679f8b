import type { Range } from "../task/range";

export interface Definition extends Range {
  name: string;
  /** In KaTeX's form. Absent for a macro that KaTeX could not expand. */
  body?: string;
  /** `\providecommand` gives way to an earlier definition. */
  yields: boolean;
}

const LONGEST_BODY = 4000;
const NAME = String.raw`\\(?:[a-zA-Z@]+|[^a-zA-Z\s])`;
const DEFINITION = new RegExp(
  [
    String.raw`\\(?<command>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|DeclarePairedDelimiter)(?<star>\*?)\s*(?:\{\s*(?<braced>${NAME})\s*\}|(?<bare>${NAME}))\s*(?:\[\d\]\s*(?<optional>\[[^\]]{0,200}\]\s*)?)?(?=\{)`,
    String.raw`\\[gex]?def\s*(?<primitive>${NAME})(?<parameters>[^{}\n]{0,40})(?=\{)`,
    String.raw`\\let\s*(?<alias>${NAME})\s*=?\s*(?<meaning>${NAME})`,
  ].join("|"),
  "g",
);

/** The group in braces that opens at an offset: its content, and where it ends. */
export function bracedAt(text: string, start: number): { content: string; end: number } | undefined {
  if (text[start] !== "{") return undefined;
  let depth = 0;
  for (let at = start; at < Math.min(text.length, start + LONGEST_BODY); at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0) return { content: text.slice(start + 1, at), end: at + 1 };
  }
  return undefined;
}

/** The macro definitions in LaTeX that has no comments, in order. */
export function findDefinitions(text: string): Definition[] {
  const definitions: Definition[] = [];
  for (const match of text.matchAll(DEFINITION)) {
    const { command, star, braced, bare, optional, primitive, parameters = "", alias, meaning } = match.groups ?? {};
    const start = match.index;
    if (start < (definitions.at(-1)?.end ?? 0)) continue;
    if (alias) {
      // An alias keeps the old meaning of what it names. KaTeX would follow it to the new one, perhaps for ever.
      const body = meaning === "\\relax" || /^\\(?:old|orig)/i.test(alias) ? undefined : meaning;
      definitions.push({ start, end: start + match[0].length, name: alias, body, yields: false });
      continue;
    }
    const first = bracedAt(text, start + match[0].length);
    if (!first) continue;
    const second = command === "DeclarePairedDelimiter" ? bracedAt(text, first.end) : undefined;
    let body: string | undefined = first.content
      .replace(/\s+/g, " ")
      .replace(/\\xspace\b/g, "")
      .trim();
    body = body.replace(/\\ensuremath\b/g, "");
    if (command === "DeclareMathOperator") body = `\\operatorname${star}{${body}}`;
    if (second) body = `\\left${body} #1 \\right${second.content}`;
    if (optional || !/^\s*(?:#\d)*\s*$/.test(parameters)) body = undefined;
    const name = braced ?? bare ?? primitive ?? "";
    definitions.push({ start, end: (second ?? first).end, name, body, yields: command === "providecommand" });
  }
  return definitions;
}

export function collectMacros(text: string): Record<string, string> {
  const macros: Record<string, string> = {};
  for (const { name, body, yields } of findDefinitions(text)) {
    if (body !== undefined && !name.includes("@") && !(yields && name in macros)) macros[name] = body;
  }
  return macros;
}

/** The macros that a text uses, and those that they use in turn. Undefined where it uses none. */
export function macrosUsedIn(text: string, macros: Record<string, string>): Record<string, string> | undefined {
  const used: Record<string, string> = {};
  const waiting = [text];
  for (const part of waiting) {
    for (const [name] of part.matchAll(/\\(?:[a-zA-Z]+|.)/g)) {
      const body = macros[name];
      if (body !== undefined && !(name in used)) waiting.push((used[name] = body));
    }
  }
  return waiting.length > 1 ? used : undefined;
}
