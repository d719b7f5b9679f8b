import { decodeHTML } from "entities";
import { Parser } from "htmlparser2";
import { GooseError } from "../../errors";
import type { Range } from "../../task/range";

/** The range runs from the opening tag to the end of the closing one. */
export interface HtmlElement extends Range {
  name: string;
  attributes: Record<string, string>;
  children: HtmlNode[];
}

/** Text is only a range, with its entities still as written. */
export type HtmlNode = HtmlElement | Range;

export const isElement = (node: HtmlNode): node is HtmlElement => "name" in node;

/** Far above any real page, and far below what would overflow the stack of a reader. */
const MAX_DEPTH = 600;
/** Old pages open these for every paragraph and never close them. They mean nothing, so they get no node. */
const TRANSPARENT = new Set(["font", "nobr", "big"]);

export function parseHtml(html: string): HtmlElement {
  const root: HtmlElement = { name: "#root", attributes: {}, children: [], start: 0, end: html.length };
  const open = [root];
  let read = 0;
  const parser: Parser = new Parser(
    {
      onopentag(name, attributes) {
        const start = Math.max(read, parser.startIndex);
        read = Math.max(read, parser.endIndex + 1);
        if (TRANSPARENT.has(name)) return;
        const element = { name: name.replace(/^m(?:ml)?:/, ""), attributes, children: [], start, end: read };
        open.at(-1)?.children.push(element);
        if (open.push(element) > MAX_DEPTH) {
          throw new GooseError(
            `The HTML nests more than ${MAX_DEPTH} tags deep. Close its tags, or save it as plain text.`,
          );
        }
      },
      ontext(text) {
        const end = parser.endIndex + 1;
        const start = Math.max(read, end - text.length);
        const siblings = open.at(-1)?.children ?? [];
        const last = siblings.at(-1);
        if (last && !isElement(last) && last.end === start) last.end = end;
        else siblings.push({ start, end });
        read = end;
      },
      onclosetag(name, implied) {
        if (!implied) read = Math.max(read, parser.endIndex + 1);
        const element = TRANSPARENT.has(name) ? undefined : open.pop();
        if (element) element.end = Math.min(read, html.length);
      },
    },
    { decodeEntities: false, recognizeSelfClosing: true },
  );
  parser.end(html);
  return root;
}

/** The elements that pass a test, in order, without looking inside those found. */
export function findElements(parent: HtmlElement, passes: (element: HtmlElement) => boolean): HtmlElement[] {
  return parent.children.filter(isElement).flatMap((child) => (passes(child) ? [child] : findElements(child, passes)));
}

export function textOf(node: HtmlNode, html: string): string {
  return isElement(node)
    ? node.children.map((child) => textOf(child, html)).join("")
    : decodeHTML(html.slice(node.start, node.end));
}
