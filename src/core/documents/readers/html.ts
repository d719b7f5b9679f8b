import { decodeHTML } from "entities";
import { cut, type Range, trim } from "../../task/range";
import { applyEdits, type Edit, type MappedText, type Pass, type Reading, runPasses } from "../mapped-text";
import { fenceFor, isBlank, jointBetween } from "../text";
import { BLOCKS, contentOf, isChrome, isEquation, isGroup, isLabel, isTitle } from "./html-roles";
import { findElements, type HtmlElement, type HtmlNode, isElement, parseHtml, textOf } from "./html-tree";
import { MarkdownWriter } from "./markdown-writer";
import { mathmlToLatex } from "./mathml";
import { dropInvisiblesOutsideCode, hideAtoms, tidySpace } from "./tidy";

export function readHtml(input: MappedText): Reading {
  const root = parseHtml(input.text);
  const { clean, groups } = convert(input, input.text, contentOf(root, input.text), false);
  const [title] = findElements(root, ({ name }) => name === "title" || name === "svg").filter(
    ({ name }) => name !== "svg",
  );
  return {
    clean: runPasses(clean, dropInvisiblesOutsideCode("markdown"), tidyMarkdown),
    groups,
    title: title && textOf(title, input.text),
  };
}

export const tidyMarkdown: Pass = (text) => tidySpace(hideAtoms(text, "markdown"));

/** Converts the HTML inside Markdown. `hidden` is the text with all that only looks like HTML blotted out. */
export function readEmbeddedHtml(input: MappedText, hidden: string): Reading {
  return convert(input, hidden, [parseHtml(hidden)], true);
}

function convert(input: MappedText, html: string, content: HtmlElement[], inMarkdown: boolean): Reading {
  const converter = new Converter(html, input.text, inMarkdown);
  for (const element of content) converter.children(element, { keepsLines: inMarkdown });
  return {
    clean: applyEdits(input, converter.finish()),
    groups: converter.groups.map((group) => input.toSource(group)),
  };
}

interface Context {
  /** The text is Markdown, in which line ends and indentation mean something. */
  keepsLines?: boolean;
  /** In a heading or a table cell, which must stay on one line. */
  oneLine?: boolean;
  inGroup?: boolean;
  inEquation?: boolean;
  inList?: boolean;
  /** The emphasis that is already open. */
  marks?: string[];
}

const MARKS = new Map(
  Object.entries({ b: "**", strong: "**", i: "*", em: "*", var: "*", del: "~~", s: "~~", strike: "~~" }),
);
const CODE = new Set(["code", "kbd", "samp", "tt"]);
const SCRIPTS = { sub: "₀₁₂₃₄₅₆₇₈₉₊₋₋₋", sup: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻" };
const ENTITY = /&(?:#x[\da-f]+|#\d+|[a-z][a-z\d]*);/gi;

class Converter {
  readonly groups: Range[] = [];
  private readonly out = new MarkdownWriter();

  constructor(
    private readonly html: string,
    private readonly written: string,
    private readonly inMarkdown: boolean,
  ) {}

  finish(): Edit[] {
    return this.out.finish(this.html.length);
  }

  children(element: HtmlElement, context: Context): void {
    for (const child of element.children) this.node(child, context);
  }

  private node(node: HtmlNode, context: Context): void {
    if (!isElement(node)) return this.text(node, context);
    const { name, attributes } = node;
    if (name === "script" && attributes.type?.startsWith("math/tex")) {
      return this.formula(node, textOf(node, this.written).trim(), attributes.type.includes("display"), context);
    }
    if (isChrome(node, this.html)) return;
    if (name === "math") {
      const display = attributes.display === "block" || Boolean(context.inEquation);
      return this.formula(node, mathmlToLatex(node, this.written), display, context);
    }
    if (name === "br") return context.oneLine ? this.out.space() : this.out.breakLine(1);
    if (name === "sub" || name === "sup") return this.script(node, name, context);
    if (CODE.has(name) || (name === "pre" && context.oneLine)) return this.inlineCode(node);
    if (BLOCKS.has(name)) return this.block(node, context);
    // Emphasis in a sentence is only typography. A label, such as "Proof.", shows where a passage should start.
    const mark = MARKS.get(name);
    const matters = this.inMarkdown || mark === "~~" || (mark && this.out.atLineStart && isLabel(node, this.written));
    this.emphasis(node, matters ? mark : undefined, context);
  }

  private emphasis(element: HtmlElement, mark: string | undefined, context: Context): void {
    const { marks = [] } = context;
    const spansBlocks = element.children.some((child) => isElement(child) && BLOCKS.has(child.name));
    if (!mark || marks.includes(mark) || spansBlocks) return this.children(element, context);
    this.out.between(mark, mark, () => this.children(element, { ...context, marks: [...marks, mark] }));
  }

  private block(element: HtmlElement, outer: Context): void {
    const { name } = element;
    const inGroup = outer.inGroup || isGroup(element);
    if (inGroup && !outer.inGroup) this.groups.push(element);
    const keepsLines = outer.keepsLines && !/^(?:p|[ou]l|table|blockquote|h\d)$/.test(name);
    const context = { ...outer, inGroup, keepsLines, inEquation: outer.inEquation || isEquation(element) };
    const tight = name === "li" || (outer.inList && /^[ou]l$/.test(name));
    const edge = (): void => (outer.oneLine ? this.out.space() : this.out.breakLine(tight ? 1 : 2));
    const line = { ...context, keepsLines: false, oneLine: true };
    edge();
    if (outer.oneLine) this.children(element, context);
    else if (/^h\d$/.test(name))
      this.out.hanging(`${"#".repeat(Number(name[1]))} `, "", () => this.children(element, line));
    else if (name === "pre") this.listing(element);
    else if (name === "ul" || name === "ol") this.list(element, { ...context, inList: true });
    else if (name === "table") this.table(element, context);
    else if (name === "blockquote") this.out.hanging("> ", "> ", () => this.children(element, context));
    else if (isTitle(element) && element.end - element.start < 1000) this.emphasis(element, "**", line);
    else this.children(element, context);
    edge();
  }

  private list(list: HtmlElement, context: Context): void {
    let number = Number(list.attributes.start) || 1;
    for (const item of list.children) {
      if (!isElement(item) || item.name !== "li") {
        this.node(item, context);
        continue;
      }
      const marker = list.name === "ol" ? `${number++}. ` : "- ";
      this.out.breakLine(1);
      this.out.hanging(marker, " ".repeat(marker.length), () => this.children(item, context));
    }
  }

  private table(table: HtmlElement, context: Context): void {
    const cellsOf = (row: HtmlElement): HtmlElement[] =>
      findElements(row, ({ name }) => name === "td" || name === "th");
    const rows = findElements(table, ({ name }) => name === "tr").map(cellsOf);
    const holdsPage = findElements(table, ({ name }) => /^(?:table|pre|h\d)$/.test(name)).length > 0;
    if (holdsPage || rows.length < 2 || rows.every((cells) => cells.length < 2)) {
      // A table that only lays out the page.
      for (const cell of rows.flat()) this.block(cell, context);
      return;
    }
    for (const caption of findElements(table, ({ name }) => name === "caption")) {
      if (caption.end <= (rows[0]?.[0]?.start ?? 0)) this.block(caption, context);
    }
    rows.forEach((cells, index) => {
      this.out.breakLine(1);
      for (const cell of cells) {
        this.out.replace({ start: cell.start, end: cell.start }, "|");
        this.out.space();
        this.children(cell, { ...context, oneLine: true });
        this.out.space();
      }
      if (cells.length > 0)
        this.out.append(index === 0 ? ` |\n${this.out.prefix}|${" --- |".repeat(cells.length)}` : " |");
    });
  }

  private listing(pre: HtmlElement): void {
    const classes = [pre, ...pre.children.filter(isElement)].map((element) => element.attributes.class).join(" ");
    const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? "";
    const code = textOf(pre, this.written);
    if (isBlank(code)) return;
    const fence = fenceFor(code);
    // Code keeps its own indentation, so it steps out of any list or quotation.
    const { prefix } = this.out;
    this.out.prefix = "";
    this.out.between(
      fence + language + (code.startsWith("\n") ? "" : "\n"),
      (code.endsWith("\n") ? "" : "\n") + fence,
      () => this.verbatim(pre),
    );
    this.out.prefix = prefix;
  }

  private inlineCode(element: HtmlElement): void {
    const [open, close] = textOf(element, this.written).includes("`") ? ["`` ", " ``"] : ["`", "`"];
    const write = (node: HtmlNode): void => (isElement(node) ? node.children.forEach(write) : this.text(node, {}));
    this.out.between(open, close, () => write(element));
  }

  private verbatim(node: HtmlNode): void {
    if (!isElement(node)) this.decoded(node);
    else if (node.name === "br") this.out.replace(node, "\n");
    else if (!isChrome(node, this.html)) node.children.forEach((child) => this.verbatim(child));
  }

  private formula(element: HtmlElement, tex: string, display: boolean, context: Context): void {
    if (!tex) return;
    const apart = (display || tex.startsWith("\\begin{aligned}")) && !context.oneLine;
    if (apart) this.out.breakLine(2);
    this.out.replace(element, apart ? `$$${tex}$$` : `$${tex}$`);
    if (apart) this.out.breakLine(2);
  }

  /** Left as bare text, 10<sup>5</sup> would read as 105. */
  private script(element: HtmlElement, name: "sub" | "sup", context: Context): void {
    const text = textOf(element, this.written).trim();
    const holdsMaths = findElements(element, (inner) => inner.name === "math").length > 0;
    if (holdsMaths || !/^[\p{L}\d+−–\-/(), ]{1,20}$/u.test(text) || /^(?:st|nd|rd|th)$/.test(text)) {
      return this.children(element, context);
    }
    const small = Array.from(text, (character) => SCRIPTS[name].charAt("0123456789+-−–".indexOf(character)));
    const tex = /\p{L}{2}/u.test(text) ? `\\text{${text}}` : text;
    this.out.replace(element, small.includes("") ? `$${name === "sub" ? "_" : "^"}{${tex}}$` : small.join(""));
  }

  private text(range: Range, { keepsLines }: Context): void {
    const words = trim(this.html, range);
    const edge = (start: number, end: number): void => {
      if (end > start) this.out.space(keepsLines ? this.html.slice(start, end) : " ");
    };
    edge(range.start, words.start);
    if (words.end === words.start) return;
    let { start } = words;
    const text = cut(this.html, words);
    for (const gap of keepsLines ? [] : text.matchAll(/\s{2,}|[^\S ]/g)) {
      const end = words.start + gap.index;
      this.decoded({ start, end });
      start = end + gap[0].length;
      if (
        !gap[0].includes("\n") ||
        jointBetween(this.html.slice(Math.max(0, end - 2), end), this.html.slice(start, start + 2))
      )
        this.out.space();
    }
    this.decoded({ start, end: words.end });
    edge(words.end, range.end);
  }

  private decoded(range: Range): void {
    let { start } = range;
    for (const entity of cut(this.html, range).matchAll(ENTITY)) {
      const at = range.start + entity.index;
      if (at > start) this.out.keep({ start, end: at });
      start = at + entity[0].length;
      this.out.replace({ start: at, end: start }, decodeHTML(entity[0]).replace("\r", ""));
    }
    if (range.end > start) this.out.keep({ start, end: range.end });
  }
}
