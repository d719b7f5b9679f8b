import type { Piece } from "./layout";

const PLAIN = "0123456789+−-=()";
const SHIFTED = { raised: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾", lowered: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎" };
/** These read as raised wherever they stand. */
const NEEDS_NO_RAISING = /^(?:[′″'’*∗†‡§¶®©™°,.\s]+|st|nd|rd|th|\[[\d,–\s-]+\])$/;

/** Writes x² and H₂O as such, and other scripts as in x^n and K_{max}. */
export function render(pieces: Piece[]): string {
  return pieces
    .map(renderPiece)
    .join("")
    .replace(/(?<=\S) {2,}/g, " ")
    .trim();
}

function renderPiece({ text, shift }: Piece): string {
  if (shift === "none" || text === "") return text;
  if (shift === "raised" && /^[◦∘]$/.test(text)) return "°";
  if (shift === "raised" && NEEDS_NO_RAISING.test(text)) return text;
  if (/[,.;]$/.test(text)) return renderPiece({ text: text.slice(0, -1), shift }) + text.slice(-1);
  const characters = Array.from(text);
  if (/^[\d+−=()-]+(?:[,–] ?\d+)*$/.test(text)) {
    return characters.map((character) => SHIFTED[shift][PLAIN.indexOf(character)] ?? character).join("");
  }
  return (shift === "raised" ? "^" : "_") + (characters.length === 1 ? text : `{${text}}`);
}
