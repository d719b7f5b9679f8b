import { MAX_XML_DEPTH, tooDeep } from "../xml";

/** Mammoth needs some seventy times a text's size in memory, and cannot be paused, so it gets a book in pieces. */
const PIECE_LENGTH = 500_000;
const TAG = /<(\/?)([\w:]+)[^<>]*>/g;

const styleAt = (xml: string, offset: number): string | undefined =>
  /^<w:p\b[^<>]*><w:pPr><w:pStyle w:val="([^"]*)"/.exec(xml.slice(offset, offset + 400))?.[1];

/** A document's body as several whole documents. No cut falls in a table or a field, and few in a list or a listing. */
export function piecesOf(xml: string): string[] {
  const cuts: number[] = [];
  let [depth, fields, bodyStart, bodyEnd] = [0, 0, 0, xml.length];
  let style: string | undefined;
  for (const { 0: tag, 1: closes, 2: name, index } of xml.matchAll(TAG)) {
    if (name === "w:body" && closes) bodyEnd = index;
    else if (name === "w:body") bodyStart = index + tag.length;
    else if (name === "w:fldChar") fields += Number(tag.includes('"begin"')) - Number(tag.includes('"end"'));
    else if (name === "w:p" && !closes && depth === 2) {
      const [length, previous] = [index - (cuts.at(-1) ?? 0), style];
      style = styleAt(xml, index);
      if (fields === 0 && length > PIECE_LENGTH * (style === previous ? 2 : 1)) cuts.push(index);
    }
    if (!tag.endsWith("/>")) depth += closes ? -1 : 1;
    if (depth > MAX_XML_DEPTH) throw tooDeep();
  }
  const [head, tail] = [xml.slice(0, bodyStart), xml.slice(bodyEnd)];
  return [bodyStart, ...cuts].map((start, index) => head + xml.slice(start, cuts[index] ?? bodyEnd) + tail);
}
