import { zipSync } from "fflate";
import { escapeText } from "entities";
import mammoth from "mammoth";
import { decode } from "../../decode";
import { type Book, corrupt, unpack } from "../archive";
import { elementsNamed, parseXml } from "../xml";
import { equationToLatex } from "./equations";
import { piecesOf } from "./pieces";
import { MONOSPACED, styleRules } from "./styles";

const KIND = "a Word document";
/** Notes, comments, running heads and pictures are in other parts, which stay packed. */
const WANTED =
  /^(?:\[Content_Types\]\.xml|_rels\/\.rels|docProps\/core\.xml|word\/(?:_rels\/)?(?:document\d*|styles|numbering)\.xml(?:\.rels)?)$/;
const CODE_STYLE = "Golden Goose code";

export function readDocx(bytes: Buffer): Book {
  const parts = unpack(bytes, KIND, (name) => WANTED.test(name));
  const textOf = (name: string): string => {
    const decoded = decode(parts.get(name) ?? Buffer.alloc(0));
    if ("problem" in decoded) throw corrupt(KIND);
    return decoded.text;
  };
  const bodyName = [...parts.keys()].find((name) => /^word\/document\d*\.xml$/.test(name));
  if (!bodyName) throw corrupt(KIND);
  const styleMap = [
    `p[style-name='${CODE_STYLE}'] => pre:separator('\\n')`,
    `r[style-name='${CODE_STYLE}'] => code`,
    ...styleRules(parseXml(textOf("word/styles.xml"))),
  ];
  async function* chapters(name: string): AsyncGenerator<string> {
    for (const piece of piecesOf(textOf(name))) {
      const equations: string[] = [];
      const html = await convert(parts.set(name, Buffer.from(simplify(piece, equations))), styleMap);
      yield html.replace(/\ue010(\d+)\ue011/g, (_, index: string) => equations[Number(index)] ?? "");
    }
  }
  const [title] = elementsNamed(parseXml(textOf("docProps/core.xml")), "title");
  return { title: title?.text, chapters: chapters(bodyName), warnings: [] };
}

async function convert(parts: Map<string, Buffer>, styleMap: string[]): Promise<string> {
  const buffer = Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }));
  const options = { styleMap, includeEmbeddedStyleMap: false, ignoreEmptyParagraphs: false, transformDocument };
  const { value } = await mammoth.convertToHtml({ buffer }, options).catch((error: unknown) => {
    throw corrupt(KIND, error);
  });
  // Word often leaves the space between two emphasised words plain.
  return value.replace(/<\/(em|strong)>( *)<\1>/g, "$2");
}

const EQUATION = /<m:(oMathPara|oMath)(?: [^<>]*)?(?<!\/)>[^]*?(?:<\/m:\1>|$)/g;
const HIDDEN_RUN = /<w:r(?: [^<>]*)?><w:rPr>(?:(?!<\/w:rPr>|<w:rPr>)[^])*?<w:vanish\/>(?:(?!<w:r[ >])[^])*?<\/w:r>/g;
/** Mammoth would drop the text inside these. */
const WRAPPER = /<\/?w:(?:fldSimple|moveTo|customXml)(?: [^<>]*)?>/g;

/** Mammoth knows nothing of equations, so each becomes a numbered mark, and its HTML is added to `equations`. */
function simplify(xml: string, equations: string[]): string {
  return xml
    .replace(EQUATION, (markup: string, name: string) => {
      const tex = equationToLatex(parseXml(markup)).replace(/\s+/g, " ");
      const type = name === "oMathPara" ? "math/tex; mode=display" : "math/tex";
      equations.push(`<script type="${type}">${escapeText(tex)}</script>`);
      return `<w:r><w:t>\ue010${equations.length - 1}\ue011</w:t></w:r>`;
    })
    .replace(HIDDEN_RUN, "")
    .replace(WRAPPER, "");
}

/** As much of Mammoth's document model as is used here. */
interface WordNode {
  type: string;
  children?: WordNode[];
  value?: string;
  font?: string | null;
  styleName?: string | null;
}

const DROPPED = new Set(["image", "noteReference", "commentReference", "bookmarkStart"]);

const wordsIn = (node: WordNode): string => node.value ?? node.children?.map(wordsIn).join("") ?? "";
const runsIn = (node: WordNode): WordNode[] => (node.type === "run" ? [node] : (node.children?.flatMap(runsIn) ?? []));
const isMonospaced = (run: WordNode): boolean => MONOSPACED.test(run.font ?? "");

/** Drops what is not text, and marks code that its author set by choosing a font. */
function transformDocument(document: WordNode): WordNode {
  const length = (runs: WordNode[]): number => runs.reduce((sum, run) => sum + wordsIn(run).length, 0);
  const all = runsIn(document);
  // Courts and screenwriters type everything in Courier.
  const fontMeansCode = length(all.filter(isMonospaced)) < 0.8 * length(all);
  const transform = (node: WordNode): WordNode => {
    const children = node.children?.filter(({ type }) => !DROPPED.has(type)).map(transform);
    const runs = /^(?:paragraph|run)$/.test(node.type) ? runsIn(node).filter((run) => wordsIn(run).trim()) : [];
    const isCode =
      fontMeansCode && runs.length > 0 && runs.every(isMonospaced) && !/head|title/i.test(node.styleName ?? "");
    return { ...node, ...(children && { children }), ...(isCode && { styleName: CODE_STYLE }) };
  };
  return transform(document);
}
