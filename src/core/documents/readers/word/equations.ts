import { concatenate, isFunctionName, symbolsToTex } from "../tex-symbols";
import { childOf, type XmlElement } from "../xml";

const ACCENTS: Record<string, string> = {
  "\u0302": "hat",
  "\u0303": "tilde",
  "\u0304": "bar",
  "\u0305": "bar",
  "\u0307": "dot",
  "\u0308": "ddot",
  "\u030c": "check",
  "\u20d7": "vec",
};
const ALPHABETS: Record<string, string> = { "double-struck": "mathbb", script: "mathcal", fraktur: "mathfrak" };

/** One of Word's equations (Office Math Markup) as LaTeX. */
export function equationToLatex(element: XmlElement): string {
  const inside = (parent: XmlElement | undefined): string => concatenate(parent?.children.map(equationToLatex) ?? []);
  const part = (name: string): string => inside(childOf(element, name));
  const parts = (parent: XmlElement, name: string): XmlElement[] =>
    parent.children.filter((each) => each.name === name);
  const setting = (name: string): string | undefined =>
    childOf(childOf(element, `${element.name}Pr`), name)?.attributes.val;
  const scripts = (): string => script("_", part("sub")) + script("^", part("sup"));

  switch (element.name) {
    case "r":
      return run(element);
    case "f":
      if (setting("type") === "noBar") return `\\genfrac{}{}{0pt}{}{${part("num")}}{${part("den")}}`;
      return `\\frac{${part("num")}}{${part("den")}}`;
    case "sSub":
    case "sSup":
    case "sSubSup":
      return grouped(part("e")) + scripts();
    case "sPre":
      return `{}${scripts()}${part("e")}`;
    case "rad":
      return `\\sqrt${part("deg").replace(/^.+$/, "[$&]")}{${part("e")}}`;
    case "nary":
      return `${symbolsToTex(setting("chr") ?? "∫")}${scripts()} ${part("e")}`;
    case "d": {
      const fence = (sign: string): string => symbolsToTex(sign) || ".";
      const content = parts(element, "e")
        .map(inside)
        .join(` ${symbolsToTex(setting("sepChr") ?? "|")} `);
      return concatenate([
        `\\left${fence(setting("begChr") ?? "(")}`,
        content,
        `\\right${fence(setting("endChr") ?? ")")}`,
      ]);
    }
    case "func":
      return `${part("fName")} ${part("e")}`;
    case "limLow":
      return `\\underset{${part("lim")}}{${part("e")}}`;
    case "limUpp":
      return `\\overset{${part("lim")}}{${part("e")}}`;
    case "acc":
      return `\\${ACCENTS[setting("chr") ?? ""] ?? "hat"}{${part("e")}}`;
    case "bar":
      return `\\${setting("pos") === "top" ? "overline" : "underline"}{${part("e")}}`;
    case "groupChr":
      return `\\${setting("pos") === "top" ? "overbrace" : "underbrace"}{${part("e")}}`;
    case "m":
      return rows(
        "matrix",
        parts(element, "mr").map((row) => parts(row, "e").map(inside).join(" & ")),
      );
    case "eqArr":
      return rows(
        "aligned",
        parts(element, "e").map((row) => inside(row).replaceAll("\\&", "&")),
      );
    case "oMathPara": {
      const lines = parts(element, "oMath").map(inside);
      return lines.length > 1 ? rows("gathered", lines) : lines.join("");
    }
    default:
      return element.name.endsWith("Pr") || element.name === "del" ? "" : inside(element);
  }
}

const script = (sign: string, tex: string): string => (tex ? `${sign}{${tex}}` : "");
const grouped = (tex: string): string => (/^(?:.|\\?[a-zA-Z\d]+|\\left.*\\right\S+)$/u.test(tex) ? tex : `{${tex}}`);
const rows = (name: string, lines: string[]): string => `\\begin{${name}} ${lines.join(" \\\\ ")} \\end{${name}}`;

function run(element: XmlElement): string {
  const text = element.children
    .map((child) => (child.name === "t" ? child.text : ""))
    .join("")
    .replace(/[\u2061-\u2064]/g, "");
  const settings = element.children.filter(({ name }) => name === "rPr").flatMap(({ children }) => children);
  const setting = (name: string): XmlElement | undefined => settings.find((each) => each.name === name);
  if (isFunctionName(text)) return `\\${text}`;
  if (setting("nor")) return `\\text{${text.replace(/[{}%#&$_]/g, "\\$&")}}`;
  const alphabet = ALPHABETS[setting("scr")?.attributes.val ?? ""];
  // Word stores italic letters as characters of their own.
  const tex = symbolsToTex(text.replace(/[\u{1d400}-\u{1d7ff}ℎ]/gu, (letter) => letter.normalize("NFKC")));
  return alphabet ? `\\${alphabet}{${tex}}` : tex;
}
