import { SPACES } from "./task/characters";

let bytes = Buffer.alloc(0);
let units = new Uint16Array(0);

/**
 * An array that starts with the text's UTF-16 code units, until the next call writes over them. A loop over it is
 * several times as quick as one over `charCodeAt`.
 */
export function codeUnitsOf(text: string): Uint16Array {
  if (units.length < text.length) {
    units = new Uint16Array(2 * text.length);
    bytes = Buffer.from(units.buffer);
  }
  bytes.write(text, "utf16le");
  return units;
}

/** A number for each code unit: 1 for white space, these for their characters, and otherwise 0. */
export function unitTable(others: Record<string, number> = {}): Uint8Array {
  const table = new Uint8Array(0x10000);
  for (const [characters, value] of Object.entries({ [SPACES]: 1, ...others })) {
    for (const character of characters) table[character.charCodeAt(0)] = value;
  }
  return table;
}
