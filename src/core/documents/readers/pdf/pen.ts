import { Font, type GlyphData } from "./fonts";
import type { Glyph } from "./layout";

export type Matrix = [number, number, number, number, number, number];
export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** `inner` applies first. */
export function multiply([a, b, c, d, e, f]: Matrix, inner: ArrayLike<number>): Matrix {
  const { 0: g = 1, 1: h = 0, 2: i = 0, 3: j = 1, 4: k = 0, 5: l = 0 } = inner;
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

/** The graphics state of the PDF specification, as far as it decides where text lands. */
export class Pen {
  font = new Font({});
  fontSize = 0;
  characterSpacing = 0;
  wordSpacing = 0;
  stretch = 1;
  leading = 0;
  rise = 0;
  invisible = false;
  private lineMatrix = IDENTITY;
  private advance = 0;

  constructor(public transform: Matrix) {}

  copy(): Pen {
    return Object.assign(new Pen(this.transform), this);
  }

  startLine(matrix: Matrix): void {
    this.lineMatrix = matrix;
    this.advance = 0;
  }

  moveLine(x: number, y: number): void {
    this.startLine(multiply(this.lineMatrix, [1, 0, 0, 1, x, y]));
  }

  /**
   * Places glyphs, with numbers among them as kerning. `turns` counts the quarter turns of the text, and the glyphs are
   * placed as on a page turned to suit. It is undefined for slanting text, such as a watermark.
   */
  write(items: (GlyphData | number)[]): { glyphs: Glyph[]; turns?: number } {
    const placed = multiply(this.transform, this.lineMatrix);
    const angle = Math.atan2(placed[1], placed[0]) / (Math.PI / 2);
    const turns = (Math.round(angle) + 4) % 4;
    const [cos = 1, sin = 0] = [[1, 0, -1, 0][turns], [0, 1, 0, -1][turns]];
    const [a, b, , d, e, f] = multiply([cos, -sin, sin, cos, 0, 0], placed);
    const glyphs: Glyph[] = [];
    for (const item of items) {
      if (typeof item === "number") {
        this.advance -= (item / 1000) * this.fontSize * this.stretch;
        continue;
      }
      const width = item.width * this.font.scale * this.fontSize * this.stretch;
      const left = e + a * this.advance;
      glyphs.push({
        text: this.font.textOf(item),
        left,
        right: left + a * width,
        y: f + b * this.advance + d * this.rise,
        size: Math.abs(d * this.fontSize) * this.font.height,
        face: this.font.face,
        afterSpace: false,
      });
      this.advance += width + (this.characterSpacing + (item.isSpace ? this.wordSpacing : 0)) * this.stretch;
    }
    return { glyphs, turns: Math.abs(angle - Math.round(angle)) < 0.05 ? turns : undefined };
  }
}
