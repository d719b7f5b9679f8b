import type { Typeface } from "./layout";

/** Stands for a glyph whose meaning the file does not give. */
export const UNKNOWN = "\ufffd";
/** TeX draws this stroke and then the relation that it negates. */
export const NEGATION = "\u0338";

/** What pdf.js tells of a font. */
export interface FontData {
  name?: string;
  bold?: boolean;
  black?: boolean;
  isType3Font?: boolean;
  fontMatrix?: number[];
  bbox?: number[];
  differences?: Record<number, string | undefined>;
}

/** What pdf.js tells of a glyph. */
export interface GlyphData {
  originalCharCode: number;
  unicode: string;
  width: number;
  isSpace: boolean;
}

const BOLD = /bold|demi|heavy|black|-medi(?:ital)?$|(?:CM|SF|EC)(?:SS)?BX|CMB\d|[-.](?:B|Bd|BI)$|T[BZ]I?$/i;
const MONOSPACED = /mono(?!type)|courier|consol|menlo|monaco|typewriter|code|NimbusMon|(?:CM|SF|EC|tx)(?:SL|I)?TT/i;
const TEX_SYMBOLS = /CMB?SY|Symbol-\d|MathSymbols|[tp]xsy$/i;
const TEX_EXTENSION = /CMEX|Extension|[tp]xex/i;
const ORNAMENTS = /dingbat|wingding|webding|circle|Symbol[A-C]|MSAM/i;

const TEX_SYMBOL_CODES: Record<string, string> = { 6: NEGATION, 7: "", b: "⌊", c: "⌋", d: "⌈", e: "⌉", k: "‖", p: "√" };
/** By code: brackets in their four sizes, then the parts of taller ones, then the large operators. */
const TEX_EXTENSION_CODES =
  "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\()[]        {}      ⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√√";
/** Where TeX's text fonts keep these. As bitmaps, such fonts name none of their glyphs. */
const TEX_TEXT_CODES: Record<number, string> = {
  11: "ff",
  12: "fi",
  13: "fl",
  14: "ffi",
  15: "ffl",
  16: "“",
  17: "”",
  21: "–",
  22: "—",
  27: "ff",
  28: "fi",
  29: "fl",
  30: "ffi",
  31: "ffl",
};
const NAMED: Record<string, string> = {
  negationslash: NEGATION,
  Sigma1: "Σ",
  Delta1: "Δ",
  Omega1: "Ω",
  Gamma1: "Γ",
  Phi1: "Φ",
  epsilon1: "ε",
  lscript: "ℓ",
  square: "□",
  squaresolid: "■",
  lessorequalslant: "≤",
  greaterorequalslant: "≥",
};
const ACCENT_NAMES: Record<string, string> = {
  grave: "\u0300",
  acute: "\u0301",
  circumflex: "\u0302",
  tilde: "\u0303",
  breve: "\u0306",
  dotaccent: "\u0307",
  dieresis: "\u0308",
  ring: "\u030a",
  hungarumlaut: "\u030b",
  caron: "\u030c",
  cedilla: "\u0327",
  ogonek: "\u0328",
};
/** Ligatures, Arabic presentation forms, mathematical italics, and radicals that stand in for Chinese characters. */
const PRESENTATION_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc\u{1d434}-\u{1d467}]/gu;

export class Font {
  readonly face: Typeface;
  /** From the units of a glyph's width to ems. */
  readonly scale: number;
  /** The true size of the glyphs, in ems. Bitmap fonts state a size that has nothing to do with them. */
  readonly height: number;
  /** It could not be loaded. */
  readonly missing: boolean;
  private readonly name: string;
  private readonly texts = new Map<number, string>();
  private readonly letterWidths = new Map<string, number>();

  constructor(private readonly data: FontData) {
    this.name = (data.name ?? "").replace(/^[A-Z]{6}\+/, "");
    this.missing = data.name === undefined;
    this.scale = data.fontMatrix?.[0] ?? 0.001;
    const [, bottom = 0, , top = 0] = data.bbox ?? [];
    const drawn = Math.abs((top - bottom) * (data.fontMatrix?.[3] ?? 0));
    this.height = data.isType3Font && drawn > 3 ? drawn : 1;
    this.face = {
      name: this.name,
      bold: Boolean(data.bold ?? data.black) || BOLD.test(this.name),
      monospaced: MONOSPACED.test(this.name.replace(/unicode/i, "")),
    };
  }

  textOf(glyph: GlyphData): string {
    let text = this.texts.get(glyph.originalCharCode);
    if (text === undefined) {
      text = this.decode(glyph);
      this.texts.set(glyph.originalCharCode, text);
      this.measure(text, glyph.width);
    }
    return text;
  }

  private decode({ originalCharCode: code, unicode }: GlyphData): string {
    // Where pdf.js finds no meaning, it passes the code on as though it were a character.
    const unmapped = unicode === String.fromCharCode(code) || unicode === "";
    const guessed = unmapped ? (this.byName(code) ?? this.byCode(code)) : undefined;
    if (guessed !== undefined) return guessed;
    if (ORNAMENTS.test(this.name) && /[\u0080-\u00ff™]/.test(unicode)) return UNKNOWN;
    if (/^\s+$/.test(unicode)) return unmapped && code < 32 && code !== 9 ? UNKNOWN : " ";
    return unicode
      .replace(/[\u00ad\u2010\u2011]/g, "-")
      .replace(/\p{Cf}(?<!\u200c)/gu, "")
      .replace(/[\p{Cc}\p{Co}\p{Cs}\p{Cn}]/gu, UNKNOWN)
      .replace(PRESENTATION_FORMS, (form) => form.normalize("NFKC"));
  }

  private byName(code: number): string | undefined {
    const [name = ""] = (this.data.differences?.[code] ?? "").split(".");
    if (Object.hasOwn(NAMED, name)) return NAMED[name];
    const accent = Object.hasOwn(ACCENT_NAMES, name.slice(1)) ? ACCENT_NAMES[name.slice(1)] : undefined;
    return accent && (name.charAt(0) + accent).normalize("NFC");
  }

  private byCode(code: number): string | undefined {
    if (TEX_EXTENSION.test(this.name)) return TEX_EXTENSION_CODES[code]?.trim();
    if (TEX_SYMBOLS.test(this.name)) return TEX_SYMBOL_CODES[String.fromCharCode(code)];
    return this.data.isType3Font ? TEX_TEXT_CODES[code] : undefined;
  }

  /** Names can mislead, and so does the file's own flag. A narrow letter as wide as a broad one does not. */
  private measure(text: string, width: number): void {
    if (/^[il]$/.test(text)) this.letterWidths.set("narrow", width);
    if (/^[mwnu]$/.test(text)) this.letterWidths.set("broad", width);
    if (this.letterWidths.size === 2 && width > 0) {
      this.face.monospaced = this.letterWidths.get("narrow") === this.letterWidths.get("broad");
    }
  }
}
