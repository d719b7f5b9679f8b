import { Parser } from "htmlparser2";
import { GooseError } from "../../errors";

/** Names come without their namespace prefixes, which differ from one program to the next. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  /** Its own text, without its children's. */
  text: string;
}

export const MAX_XML_DEPTH = 200;
const local = (name: string): string => name.slice(name.indexOf(":") + 1);

export const tooDeep = (): GooseError =>
  new GooseError(`The file's markup nests more than ${MAX_XML_DEPTH} deep. Save a new copy of it.`);

export function parseXml(xml: string): XmlElement {
  const root: XmlElement = { name: "", attributes: {}, children: [], text: "" };
  const open = [root];
  new Parser(
    {
      onopentag(name, written) {
        const attributes = Object.fromEntries(Object.entries(written).map(([key, value]) => [local(key), value]));
        const element = { name: local(name), attributes, children: [], text: "" };
        open.at(-1)?.children.push(element);
        if (open.push(element) > MAX_XML_DEPTH) throw tooDeep();
      },
      ontext: (text) => void ((open.at(-1) ?? root).text += text),
      onclosetag: () => void open.pop(),
    },
    { xmlMode: true },
  ).end(xml);
  return root;
}

export const childOf = (parent: XmlElement | undefined, name: string): XmlElement | undefined =>
  parent?.children.find((child) => child.name === name);

/** At any depth, without looking inside those found. */
export const elementsNamed = (parent: XmlElement, name: string): XmlElement[] =>
  parent.children.flatMap((child) => (child.name === name ? [child] : elementsNamed(child, name)));
