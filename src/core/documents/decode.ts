import { COLOUR_CODE } from "./text";

/** Windows-1252 from 0x80 to 0x9f. Some versions of Node decode it as Latin-1, which loses quotes and dashes. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const SAMPLE_BYTES = 8192;

export type Decoded = { text: string } | { problem: "binary" | "encoding" };

/** The text as an editor shows it: without its byte-order mark, with its own line ends. */
export function decode(bytes: Buffer): Decoded {
  if (bytes.toString("latin1", 0, 5) === "%PDF-") return { problem: "binary" };
  if (["fffe0000", "0000feff"].includes(bytes.toString("hex", 0, 4))) return { problem: "encoding" };
  const wide = utf16Order(bytes);
  const text = new TextDecoder(wide ?? "utf-8").decode(bytes);
  if (looksBinary(text)) return { problem: "binary" };
  const broken = count(text, /\ufffd/g);
  // A stray byte in text that is otherwise sound UTF-8 must not turn every accent into two characters.
  if (wide || broken <= count(text, /[\u0080-\ufffc]/g) / 10) return { text };
  const western = bytes
    .toString("latin1")
    .replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
  // Western languages have few accents in a row; GBK, Shift JIS and the Cyrillic code pages have little else.
  return count(western, /[\u0080-\uffff]{4}/g) * 4 > western.length / 10 ? { problem: "encoding" } : { text: western };
}

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function looksBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_BYTES).replace(COLOUR_CODE, "");
  return count(sample, /[^\P{Cc}\s\x80-\x9f]/gu) > Math.max(1, sample.length / 50);
}

/** By the byte-order mark, or else by the zero that is half of every ASCII character. */
export function utf16Order(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  const mark = bytes.toString("hex", 0, 2);
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const leads = (parity: number): boolean => zeros(parity) > Math.max(1, sample.length / 50, 8 * zeros(1 - parity));
  if (mark === "fffe" || (mark !== "feff" && leads(1))) return "utf-16le";
  return mark === "feff" || leads(0) ? "utf-16be" : undefined;
}
