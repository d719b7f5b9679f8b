import { posix } from "node:path";
import { GooseError } from "../../errors";
import { decode } from "../decode";
import { type Book, corrupt, unpack } from "./archive";
import { elementsNamed, parseXml, type XmlElement } from "./xml";

const KIND = "an EPUB";

export function readEpub(bytes: Buffer): Book {
  const indexes = unpack(bytes, KIND, (name) => /^META-INF\/(?:container|encryption)\.xml$|\.opf$/i.test(name));
  const xml = (name: string): XmlElement => parseXml(textOf(indexes.get(name)) ?? "");
  const [rootfile] = elementsNamed(xml("META-INF/container.xml"), "rootfile");
  const contentsPath = rootfile?.attributes["full-path"] ?? [...indexes.keys()].find((name) => /\.opf$/i.test(name));
  const contents = xml(contentsPath ?? "");
  const spine = spineOf(contents, posix.dirname(contentsPath ?? ""));
  if (spine.size === 0) throw corrupt(KIND);

  // Many books with open text scramble their fonts, and list them here.
  const locked = elementsNamed(xml("META-INF/encryption.xml"), "CipherReference");
  if (locked.some(({ attributes }) => spine.has(entryName("", attributes.URI ?? "")))) {
    throw new GooseError("The book is encrypted (DRM). Use a copy without DRM.");
  }

  const entries = unpack(bytes, KIND, (name) => spine.has(name));
  const chapters = [...spine].map((name) => ({ name, html: textOf(entries.get(name)) }));
  return {
    title: elementsNamed(contents, "title")[0]?.text,
    chapters: chapters.flatMap(({ html }) => html ?? []),
    warnings: chapters.flatMap(({ name, html }) =>
      html === undefined ? [`The chapter ${name} is missing from the book or corrupt, and is left out.`] : [],
    ),
  };
}

/** The names of the chapters, in reading order. */
function spineOf(contents: XmlElement, folder: string): Set<string> {
  const items = new Map(elementsNamed(contents, "item").map(({ attributes }) => [attributes.id, attributes]));
  const names = elementsNamed(contents, "itemref").flatMap(({ attributes }) => {
    const { href, properties = "", "media-type": type = "html" } = items.get(attributes.idref) ?? {};
    return href && /html|text/.test(type) && !/\bnav\b/.test(properties) ? [entryName(folder, href)] : [];
  });
  return new Set(names);
}

function entryName(folder: string, href: string): string {
  const path = href.replace(/#.*/, "");
  try {
    return posix.join(folder, decodeURIComponent(path));
  } catch {
    return posix.join(folder, path);
  }
}

function textOf(bytes: Buffer | undefined): string | undefined {
  const decoded = bytes && decode(bytes);
  return decoded && "text" in decoded ? decoded.text : undefined;
}
