import { childOf, elementsNamed, type XmlElement } from "../xml";

export const MONOSPACED =
  /courier|consolas|menlo|monaco|\bmono\b|monospace|lucida console|source code|fira code|cascadia/i;
const CODE_NAME = /^(?:.*\b)?(?:code|source|verbatim|preformatted|listing|literal|console|terminal)\b/;
const NOT_CODE_NAME = /caption|label|title|heading|note|number|citation/;
const LONGEST_ANCESTRY = 20;

/**
 * Mammoth's rules for a document's own styles. Publishers' templates have their own names for everything, so a style
 * is judged by its name, its font and its outline level, and by those of the styles that it is based on.
 */
export function styleRules(sheet: XmlElement): string[] {
  const styles = new Map(elementsNamed(sheet, "style").map((style) => [style.attributes.styleId, style]));
  return [...styles.values()].flatMap((style) => {
    const ancestry = [style];
    for (const each of ancestry) {
      const parent = styles.get(childOf(each, "basedOn")?.attributes.val ?? "");
      if (parent && parent.attributes.default !== "1" && ancestry.length < LONGEST_ANCESTRY) ancestry.push(parent);
    }
    const { type, default: isDefault } = style.attributes;
    const name = nameOf(style);
    if (isDefault === "1" || !name || /['\\]/.test(name)) return [];
    const target = type === "paragraph" ? paragraphTarget(ancestry) : type === "character" && runTarget(ancestry);
    return target ? [`${type === "paragraph" ? "p" : "r"}[style-name='${name}'] => ${target}`] : [];
  });
}

const nameOf = (style: XmlElement): string => childOf(style, "name")?.attributes.val ?? "";
/** "CodeWide" and "code_wide" are both "code wide". */
const wordsOf = (style: XmlElement): string =>
  nameOf(style)
    .replace(/(?<=[a-z])(?=[A-Z\d])|_/g, " ")
    .toLowerCase();

function inherited(ancestry: XmlElement[], group: string, name: string): Record<string, string> | undefined {
  return ancestry.map((style) => childOf(childOf(style, group), name)).find(Boolean)?.attributes;
}

function isCode(ancestry: XmlElement[]): boolean {
  const font = inherited(ancestry, "rPr", "rFonts")?.ascii;
  if (font && MONOSPACED.test(font)) return true;
  const names = ancestry.map(wordsOf);
  // "Source" alone is as often the credit under a table.
  return (
    names.some((name) => CODE_NAME.test(name) && !/^(?:table |figure )?source$/.test(name)) &&
    !NOT_CODE_NAME.test(names[0] ?? "")
  );
}

function paragraphTarget(ancestry: XmlElement[]): string | undefined {
  const [name = ""] = ancestry.map(wordsOf);
  if (/^(?:toc|index) \d|^table of (?:figures|authorities)|^chapter number/.test(name)) return "!";
  const level = headingLevel(name, inherited(ancestry, "pPr", "outlineLvl")?.val);
  if (level) return `h${Math.min(level, 6)}:fresh`;
  if (isCode(ancestry)) return "pre:separator('\\n')";
  if (/quot|^block text|^extract/.test(name)) return "blockquote > p:fresh";
  return undefined;
}

function headingLevel(name: string, outline: string | undefined): number | undefined {
  if (/^(?:chapter |part |book )?title$/.test(name)) return 1;
  const [, number, letter] = /^(?:head(?:ing)?|h) ?(?:([1-9])|([a-e]))$/.exec(name) ?? [];
  if (number) return Number(number);
  if (letter) return "abcde".indexOf(letter) + 2;
  // Level 9 is Word's way of saying "body text".
  return outline && Number(outline) < 9 ? Number(outline) + 1 : undefined;
}

function runTarget(ancestry: XmlElement[]): string | undefined {
  if (isCode(ancestry)) return "code";
  return ancestry.some((style) => /^(?:emphasis|italics?)$/.test(wordsOf(style))) ? "em" : undefined;
}
