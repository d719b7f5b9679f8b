import { findElements, type HtmlElement, textOf } from "./html-tree";

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

export const BLOCKS = names(`address article aside blockquote body caption center dd details div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html li main ol p pre section summary table ul`);
const NEVER_TEXT = names(`audio button canvas dialog head iframe img input link meta nav noscript object picture rp rt
  script select source style svg template textarea title video`);
const INLINE =
  names(`a abbr b big br cite code col colgroup del dfn em font i ins kbd label mark math nobr q ruby s samp
  small span strike strong sub sup tbody td tfoot th thead tr tt u var wbr`);

export const isHtmlTag = (name: string): boolean => BLOCKS.has(name) || NEVER_TEXT.has(name) || INLINE.has(name);

const CHROME_ROLE = /^(?:navigation|banner|contentinfo|search|doc-noteref|doc-pagebreak|doc-backlink)$/;
const CHROME_CLASS =
  /(?:^|\s)(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|toc|footer|headerlink|skip-link|sr-only|visually-hidden|mw-editsection|star-pagination|page-?num(?:ber)?|linenos?|katex-html|MathJax(?:_Preview)?|cookie-\w+)(?:\s|$)/;

/** Whether an element is part of the site or the page's machinery, and not of what the author wrote. */
export function isChrome(element: HtmlElement, html: string): boolean {
  const { name, attributes } = element;
  if (NEVER_TEXT.has(name) || name === "footer" || "hidden" in attributes) return true;
  if (/\b(?:noteref|footnote|pagebreak|toc)\b/.test(attributes["epub:type"] ?? "")) return true;
  if (name === "body" || name === "html") return false;
  const label = `${attributes.class ?? ""} ${attributes.id ?? ""}`;
  if (CHROME_ROLE.test(attributes.role ?? "") || (!/^h\d|section/.test(name) && CHROME_CLASS.test(label))) return true;
  // Pages hide their MathML from the eye and show a picture of it.
  if (/display: ?none/.test(attributes.style ?? ""))
    return findElements(element, (inner) => inner.name === "math").length === 0;
  if (element.end - element.start > 400) return false;
  const text = (): string => textOf(element, html).trim();
  if (name === "a") return /^(?:[¶#↩§]\ufe0e?|skip to .*)$/i.test(text());
  if (name === "sup")
    return /^\[?\w{1,3}\]?$/.test(text()) && findElements(element, (inner) => inner.name === "a").length > 0;
  return name === "span" && /\bnum\b/.test(label) && /^\d+$/.test(text());
}

/** The parts of a page that it marks as its content, or else all of it. */
export function contentOf(root: HtmlElement, html: string): HtmlElement[] {
  const mains = findElements(root, ({ name, attributes }) => name === "main" || attributes.role === "main");
  if (mains.length > 0) return mains;
  const articles = findElements(root, ({ name }) => name === "article");
  const [body = root] = findElements(root, ({ name }) => name === "body");
  const size = (elements: HtmlElement[]): number =>
    elements.reduce((sum, element) => sum + textOf(element, html).length, 0);
  return size(articles) * 2 > size([body]) ? articles : [root];
}

const kindOf = ({ attributes }: HtmlElement): string => `${attributes["data-type"] ?? ""} ${attributes.class ?? ""}`;

export const isGroup = (element: HtmlElement): boolean =>
  /(?:^|\s)(?:example|exercise|problem|note)(?:\s|$)/.test(kindOf(element));
export const isEquation = (element: HtmlElement): boolean =>
  /(?:^|[\s_-])(?:equation|display)(?:\s|$)/.test(kindOf(element));
export const isTitle = (element: HtmlElement): boolean =>
  /^(?:summary|dt|caption)$/.test(element.name) || /(?:^|\s)(?:admonition-)?title(?:\s|$)/.test(kindOf(element));

/** Whether emphasis at the start of a line names what follows, or is the whole of a short line. */
export function isLabel(element: HtmlElement, html: string): boolean {
  const text = element.end - element.start < 1000 ? textOf(element, html).trim() : "";
  const after = html.slice(element.end, element.end + 20);
  if (/^\s*(?:<\/(?:p|div)>|<br)/.test(after)) return text.length <= 100 && !/[.!?]$/.test(text.slice(20));
  return text.split(" ").length <= 4 && (/[.:：\d]$/.test(text) || /^[.:：]/.test(after));
}
