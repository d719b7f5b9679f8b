import { strToU8, type Zippable, zipSync } from "fflate";

export function zip(entries: Record<string, string | Uint8Array>): Buffer {
  const files: Zippable = {};
  for (const [name, data] of Object.entries(entries)) {
    files[name] = typeof data === "string" ? strToU8(data) : [data, { level: 0 }];
  }
  return Buffer.from(zipSync(files));
}

const OFFICE = "http://schemas.openxmlformats.org";
const NAMESPACES = `xmlns:w="${OFFICE}/wordprocessingml/2006/main" xmlns:m="${OFFICE}/officeDocument/2006/math"`;

export const run = (text: string, settings = ""): string =>
  `<w:r><w:rPr>${settings}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (runs: string, style?: string): string =>
  `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ""}${runs}</w:p>`;
export const style = (id: string, name: string, inside = "", type = "paragraph"): string =>
  `<w:style w:type="${type}" w:styleId="${id}"><w:name w:val="${name}"/>${inside}</w:style>`;

export const docx = (body: string, styles = "", more: Record<string, string | Uint8Array> = {}): Buffer =>
  zip({
    "word/document.xml": `<w:document ${NAMESPACES}><w:body>${body}</w:body></w:document>`,
    "word/styles.xml": `<w:styles ${NAMESPACES}>${styles}</w:styles>`,
    ...more,
  });

/** `spine` holds the chapters' addresses, from the folder "book". */
export function epub(spine: string[], entries: Record<string, string>): Buffer {
  const items = spine.map((href, id) => `<item id="c${id}" href="${href}" media-type="application/xhtml+xml"/>`);
  const order = spine.map((_, id) => `<itemref idref="c${id}"/>`);
  return zip({
    "META-INF/container.xml": `<container><rootfiles><rootfile full-path="book/all.opf"/></rootfiles></container>`,
    "book/all.opf": `<package><metadata><dc:title>Heat &amp; Work</dc:title></metadata>
      <manifest>${items.toReversed().join("")}</manifest><spine>${order.join("")}</spine></package>`,
    ...entries,
  });
}
