import { commonest, type Line, mainSize, type Page, quantile, sameSize, shareOf, soleFont, widthOf } from "./layout";

/** How most of the document is set. Whatever differs from it is a heading, a note, a label or code. */
export interface HouseStyle {
  size: number;
  /** The usual width of a line of prose. */
  measure: number;
  /** The name of the font, if there is one in which most lines are wholly set. */
  font: string;
  bold: boolean;
  monospaced: boolean;
}

export function houseStyleOf(pages: Page[]): HouseStyle {
  const fragments = pages.flatMap((page) => page.fragments);
  const proportional = fragments.filter((fragment) => !fragment.monospaced);
  const monospaced = shareOf(fragments, (fragment) => fragment.monospaced) > 0.85;
  const prose = monospaced ? fragments : proportional;
  const size = bodySize(prose);
  const body = prose.filter((fragment) => sameSize(fragment, { size }));
  const long = body.filter((fragment) => fragment.text.length > 20);
  return {
    size,
    measure: quantile((long.length > 0 ? long : body).map(widthOf), 0.6),
    font: soleFont(body, 0.5),
    bold: shareOf(body, (fragment) => fragment.bold) > 0.6,
    monospaced,
  };
}

/** References and notes can outweigh the text of a short paper, but they are never set larger than it. */
function bodySize(prose: { size: number; text: string }[]): number {
  const usual = mainSize(prose);
  const isLarger = (part: { size: number; text: string }): boolean => part.size > 1.06 * usual && part.text.length > 40;
  return shareOf(prose, isLarger) > 0.25 ? mainSize(prose.filter(isLarger)) : usual;
}

/** The usual distance from a line to the next of its paragraph. */
export type Pitch = (line: Line) => number;

export function pitchOf(lines: Line[]): Pitch {
  const steps = new Map<number, number[]>();
  lines.forEach((line, index) => {
    const next = lines[index + 1];
    if (next?.column !== line.column || !sameSize(line, next) || widthOf(line) < 0.7 * widthOf(line.column)) return;
    const step = next.y - line.y;
    if (step < 0.8 * line.size || step > 2.8 * line.size || /[.:!?]$/.test(line.text)) return;
    const found = steps.get(Math.round(line.size)) ?? [];
    found.push(step);
    steps.set(Math.round(line.size), found);
  });
  const pitches = new Map(Array.from(steps, ([size, found]) => [size, commonest(found, (step) => step)]));
  return (line) => pitches.get(Math.round(line.size)) ?? 1.25 * line.size;
}
