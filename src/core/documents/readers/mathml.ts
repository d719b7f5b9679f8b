import { findElements, type HtmlElement, isElement, textOf } from "./html-tree";
import {
  concatenate,
  FONTS,
  isBinaryOperator,
  isFunctionName,
  OVER_ACCENTS,
  symbolsToTex,
  UNDER_ACCENTS,
} from "./tex-symbols";

/**
 * The LaTeX that an author would have typed. Published MathML is mostly machine-made, with "1.01" in three nodes and
 * numbers set as text, and a converter that renders it node for node gives formulas that no expert could edit.
 */
export function mathmlToLatex(math: HtmlElement, html: string): string {
  const [written] = findElements(
    math,
    ({ name, attributes }) => name === "annotation" && /tex$/i.test(attributes.encoding ?? ""),
  );
  const tex = written ? textOf(written, html) : convert(math, { html, italic: false });
  return tex.replace(/\s+/g, " ").replace(/^(?: |\\,)+|(?<! |\\,)(?: |\\,)+$/g, "");
}

interface Context {
  html: string;
  italic: boolean;
}

function convert(element: HtmlElement, outer: Context): string {
  const { name, attributes } = element;
  const context = { ...outer, italic: outer.italic || (attributes.fontstyle ?? attributes.mathvariant) === "italic" };
  if (["mi", "mn", "mo", "mtext", "ms"].includes(name)) return inFont(element, token(element, context));
  if (["annotation", "annotation-xml", "mphantom"].includes(name)) return "";
  const children = element.children.filter(isElement);
  const parts = children.map((child) => convert(child, context));
  const [first = "", second = "", third = ""] = parts.map((part) => part.trim());
  switch (name) {
    case "mspace":
      return parseFloat(attributes.width ?? "0") >= 1 && attributes.width?.endsWith("em") ? " \\quad " : "\\,";
    case "mfrac":
      return /^0\D*$/.test(attributes.linethickness ?? "")
        ? `{${first} \\atop ${second}}`
        : `\\frac{${first}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${row(parts).trim()}}`;
    case "mroot":
      return `\\sqrt[${second}]{${first}}`;
    case "msub":
      return scripts(first, second, "");
    case "msup":
      return scripts(first, "", second);
    case "msubsup":
    case "munderover":
      return scripts(first, second, third);
    case "mover":
    case "munder":
      return stacked(name, first, second, children[1] ? textOf(children[1], context.html).trim() : "");
    case "mmultiscripts": {
      const split = children.findIndex((child) => child.name === "mprescripts");
      const pair = (base: string, at: number): string => scripts(base, parts[at] ?? "", parts[at + 1] ?? "");
      return (split < 0 ? "" : pair("", split + 1)) + (split === 1 ? first : pair(first, 1));
    }
    case "mfenced":
      return fenced(
        attributes.open ?? "(",
        parts.join(`${attributes.separators?.charAt(0) ?? ","} `),
        attributes.close ?? ")",
      );
    case "mtr":
    case "mlabeledtr":
      return parts.map((part) => part.trim()).join(" & ");
    case "mtable":
      return table(parts);
    default:
      return inFont(element, row(parts));
  }
}

function inFont({ attributes }: HtmlElement, tex: string): string {
  const font = FONTS.get(attributes.mathvariant ?? attributes.fontweight ?? "");
  return font && /\w/.test(tex) ? `${font}{${tex.trim()}}` : tex;
}

function token(element: HtmlElement, { html, italic }: Context): string {
  const written = textOf(element, html)
    .replace(/[\u2061-\u2064\u200b]/g, "")
    .replace(/\s+/g, " ");
  const text = written.trim();
  if (isBinaryOperator(text)) return ` ${symbolsToTex(text)} `;
  if (isFunctionName(text)) return `\\${text}`;
  if (element.name === "mo" && /^[,;]$/.test(text)) return `${text} `;
  const isText = element.name === "mtext" || element.name === "ms";
  const hasWords = (isText ? /[^\P{L}\p{sc=Greek}º]/u : /[a-z]{2}/i).test(text);
  if (!hasWords || (italic && !text.includes(" "))) return isText && written === " " ? "\\," : symbolsToTex(text);
  if (!isText && /^[a-z]+$/i.test(text)) return `\\mathrm{${text}}`;
  // "25.5 m/s" is a number and its unit. Greek letters and signs have no place in \text either.
  // Space on both sides of a word is only the layout of the file, unless the word is one that links two formulas.
  const padded = /^ .* $/.test(written) && !/^(?:and|or|if|for|when|where|so|then|otherwise)\b/.test(text);
  const pieces = (padded ? text : written).split(/(^ ?[-−]?\d[\d.,]*|[\p{sc=Greek}µ°º×·⋅−\\^~]+)/u);
  const escape = (words: string): string => words && `\\text{${words.replace(/[{}%#&$_]/g, "\\$&")}}`;
  return concatenate(pieces.map((piece, index) => (index % 2 ? symbolsToTex(piece.trim()) : escape(piece))));
}

function row(parts: string[]): string {
  return concatenate(parts)
    .replace(/(?<=\\text\{[^{}]{0,80})\}\\text\{/g, "")
    .replace(/\\,\\text\{ ?/g, "\\text{ ");
}

function scripts(base: string, below: string, above: string): string {
  const tight = (script: string): string => script.trim().replace(/^([-+]) +/, "$1");
  // A base that ends in a script of its own needs braces, as TeX allows only one of each.
  const needsBraces = !base || /[_^]/.test(base.replace(/\(.*\)|\[.*\]|\{.*\}/g, "")) || base.endsWith("'");
  const raised = /^'+$/.test(above) ? above : above && `^{${tight(above).replace("{}^{\\circ}", "\\circ")}}`;
  return (needsBraces ? `{${base}}` : base) + (below && `_{${tight(below)}}`) + raised;
}

function stacked(name: "mover" | "munder", base: string, script: string, sign: string): string {
  const accent = (name === "mover" ? OVER_ACCENTS : UNDER_ACCENTS).get(sign);
  if (accent) return `${accent}{${base}}`;
  if (!/^\\(?:sum|prod|o?i+nt|lim|max|min|sup|inf|(?:over|under)brace\{.*)$/.test(base)) {
    return `\\${name === "mover" ? "overset" : "underset"}{${script}}{${base}}`;
  }
  return name === "mover" ? scripts(base, "", script) : scripts(base, script, "");
}

function fenced(open: string, inside: string, close: string): string {
  const [left, right] = [symbolsToTex(open), symbolsToTex(close)];
  if (!/\\(?:frac|begin|sum|int)/.test(inside)) return concatenate([left, inside.trim(), right]);
  return concatenate([`\\left${left || "."}`, inside.trim(), `\\right${right || "."}`]);
}

/** Rows that line up on a relation are the steps of a calculation. Anything else is a matrix. */
function table(rows: string[]): string {
  const isCalculation = rows.some((cells) => /^[^&]*& (?:[=<>]|\\(?:approx|le|ge|equiv)\b)/.test(cells));
  if (!isCalculation) return `\\begin{matrix} ${rows.join(" \\\\ ")} \\end{matrix}`;
  const steps = rows.map((cells) => {
    const [left = "", ...right] = cells.split(/(?<!\\)&/).map((cell) => cell.trim());
    return `${left} &${right[0] === "" ? "\\quad" : ""}${right.join(" ")}`;
  });
  return `\\begin{aligned} ${steps.join(" \\\\ ")} \\end{aligned}`;
}
