import { setImmediate as nextTurn } from "node:timers/promises";
import { Font, type FontData, type GlyphData, UNKNOWN } from "./fonts";
import { type Box, Illustrations } from "./illustrations";
import { type Glyph, quantile, type Rule } from "./layout";
import type { PdfJs, PdfPage } from "./open";
import { IDENTITY, type Matrix, multiply, Pen } from "./pen";

/** What a page draws. */
export interface Drawing {
  width: number;
  height: number;
  /** In the order of drawing. */
  glyphs: Glyph[];
  rules: Rule[];
  illustrations: Illustrations;
  /** The share of the page under its largest picture. */
  pictureShare: number;
  shapes: number;
  /** Strings in a font that could not be loaded. */
  lostStrings: number;
}

const INVISIBLE = 3;
const OPERATIONS_IN_A_TURN = 20_000;
/** In points. A smaller transform is taken for a change of units. */
const SMALLEST_PICTURE = 36;
/** In the numbers that pdf.js lists for a path. */
const PATH_LENGTH = { line: 6, rectangle: 16 };

/**
 * Follows the page's drawing operations. The text that pdf.js offers ready-made will not do: it merges subscripts into
 * their neighbours, and tells neither a font's weight nor where the rules are.
 */
export async function drawingOf(page: PdfPage, pdfjs: PdfJs, fonts: Map<string, Font>): Promise<Drawing> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: pdfjs.AnnotationMode.DISABLE });
  const names = new Map(Object.entries(pdfjs.OPS).map(([name, code]) => [code, name]));
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const tracer = new Tracer(width, height, multiply(IDENTITY, transform));
  for (const [index, code] of fnArray.entries()) {
    if (index % OPERATIONS_IN_A_TURN === 0) await nextTurn();
    const args = (argsArray[index] ?? []) as unknown[];
    if (code !== pdfjs.OPS.setFont) {
      tracer.follow(names.get(code) ?? "", args);
      continue;
    }
    const [id, size] = args as [string, number];
    const font = fonts.get(id) ?? new Font(await fontData(page, id));
    fonts.set(id, font);
    tracer.setFont(font, size);
  }
  return tracer.finish();
}

/** A font that failed to load is left as a message. */
async function fontData(page: PdfPage, id: string): Promise<FontData> {
  if (!page.commonObjs.has(id)) await nextTurn();
  const data: unknown = page.commonObjs.has(id) ? page.commonObjs.get(id) : undefined;
  return typeof data === "object" && data !== null ? data : {};
}

class Tracer {
  private pen: Pen;
  private readonly saved: Pen[] = [];
  private readonly drawing: Drawing;
  /** By quarter turns. */
  private readonly directions: Glyph[][] = [[], [], [], []];
  private afterSpace = false;
  private invisibleGlyphs = 0;

  constructor(width: number, height: number, transform: Matrix) {
    this.pen = new Pen(transform);
    const illustrations = new Illustrations();
    this.drawing = { width, height, glyphs: [], rules: [], illustrations, pictureShare: 0, shapes: 0, lostStrings: 0 };
  }

  setFont(font: Font, size: number): void {
    this.pen.font = font;
    this.pen.fontSize = size;
  }

  follow(operation: string, args: unknown[]): void {
    const { pen } = this;
    const [x = 0, y = 0] = args as number[];
    switch (operation) {
      case "save":
        return void this.saved.push(pen.copy());
      case "paintFormXObjectBegin":
        this.saved.push(pen.copy());
        return void (pen.transform = multiply(pen.transform, (args[0] as Matrix | null) ?? IDENTITY));
      case "restore":
      case "paintFormXObjectEnd":
        return void (this.pen = this.saved.pop() ?? pen);
      case "transform":
        pen.transform = multiply(pen.transform, args as Matrix);
        return this.notePicture();
      case "constructPath":
        return this.notePath(args as [number, (ArrayLike<number> | null)[], ArrayLike<number> | null]);
      case "beginText":
        return pen.startLine(IDENTITY);
      case "setTextMatrix":
        return pen.startLine(multiply(IDENTITY, args[0] as Matrix));
      case "setLeadingMoveText":
        pen.leading = -y;
        return pen.moveLine(x, y);
      case "moveText":
        return pen.moveLine(x, y);
      case "nextLine":
        return pen.moveLine(0, -pen.leading);
      case "setLeading":
        return void (pen.leading = x);
      case "setCharSpacing":
        return void (pen.characterSpacing = x);
      case "setWordSpacing":
        return void (pen.wordSpacing = x);
      case "setHScale":
        return void (pen.stretch = x / 100);
      case "setTextRise":
        return void (pen.rise = x);
      case "setTextRenderingMode":
        return void (pen.invisible = x === INVISIBLE);
      case "showText":
        return this.noteText(args[0] as (GlyphData | number)[]);
    }
  }

  /** Only text in the page's main direction is kept: the rest is stamps, side titles and the labels of axes. */
  finish(): Drawing {
    const main = this.directions.reduce((most, glyphs) => (glyphs.length > most.length ? glyphs : most));
    const turns = this.directions.indexOf(main);
    const drawing = { ...this.drawing };
    if (turns % 2 === 1) [drawing.width, drawing.height] = [drawing.height, drawing.width];
    if (turns > 0) [drawing.rules, drawing.illustrations] = [[], new Illustrations()];
    const [across, down] = [turns >= 2 ? drawing.width : 0, turns === 1 || turns === 2 ? drawing.height : 0];
    // OCR fits the size of each word to its ink, so differences in size mean nothing there.
    const sizes = this.invisibleGlyphs > main.length / 2 ? main.map((glyph) => glyph.size) : [];
    const evenSize = quantile(sizes, 0.5);
    for (const glyph of main) {
      glyph.left += across;
      glyph.right += across;
      glyph.y += down;
      glyph.size = evenSize || glyph.size;
    }
    return { ...drawing, glyphs: main };
  }

  private noteText(items: (GlyphData | number)[]): void {
    const { glyphs, turns } = this.pen.write(items);
    if (glyphs.length === 0 && this.pen.font.missing) this.drawing.lostStrings++;
    for (const glyph of turns === undefined ? [] : glyphs) {
      if (glyph.text === " ") this.afterSpace = true;
      if (glyph.text === " " || glyph.text === "" || !(glyph.size > 0)) continue;
      // A printer's slug lies outside the page as it is shown.
      if (turns === 0 && (glyph.y < 0 || glyph.y > this.drawing.height || glyph.right < 0)) continue;
      if (this.pen.invisible && glyph.text !== UNKNOWN) this.invisibleGlyphs++;
      glyph.afterSpace = this.afterSpace;
      this.afterSpace = false;
      this.directions[turns ?? 0]?.push(glyph);
    }
  }

  /** Images are left out of the operations, but each is a unit square, and the transform that enlarges it remains. */
  private notePicture(): void {
    const box = this.boxOf([0, 0, 1, 1]);
    const { width, height } = box;
    if (Math.min(width, height) < SMALLEST_PICTURE) return;
    const share = (width * height) / (this.drawing.width * this.drawing.height);
    this.drawing.pictureShare = Math.max(this.drawing.pictureShare, share);
    this.illustrate(box);
  }

  private notePath([, [path], bounds]: [number, (ArrayLike<number> | null)[], ArrayLike<number> | null]): void {
    if (!path || !bounds) return;
    const box = this.boxOf(bounds);
    const { left, top, width, height } = box;
    if (height < 2 && width > 2) {
      const glyphsBefore = this.directions[0]?.length ?? 0;
      this.drawing.rules.push({ left, right: left + width, y: top + height / 2, glyphsBefore });
    } else if (width > 2 && (path.length === PATH_LENGTH.line || path.length > PATH_LENGTH.rectangle)) {
      this.drawing.shapes++;
      this.illustrate(box);
    }
  }

  private illustrate(box: Box): void {
    // Anything as tall as the page is its background.
    if (box.height < 0.8 * this.drawing.height) this.drawing.illustrations.add(box);
  }

  private boxOf(bounds: ArrayLike<number>): Box {
    const { 0: x0 = 0, 1: y0 = 0, 2: x1 = 0, 3: y1 = 0 } = bounds;
    const [a, b, c, d, e, f] = multiply(this.pen.transform, [x1 - x0, 0, 0, y1 - y0, x0, y0]);
    return {
      left: e + Math.min(a, 0) + Math.min(c, 0),
      top: f + Math.min(b, 0) + Math.min(d, 0),
      width: Math.abs(a) + Math.abs(c),
      height: Math.abs(b) + Math.abs(d),
    };
  }
}
