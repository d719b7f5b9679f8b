import type { HouseStyle } from "./house-style";
import { extentOf, type Fragment, type Page, quantile, widthOf } from "./layout";

const FEWEST_LINES = 5;
const FEWEST_LINE_NUMBERS = 8;

/** Long enough to be a line of prose. */
export const isWide = (fragment: Fragment, style: HouseStyle): boolean =>
  widthOf(fragment) > 0.6 * Math.min(style.measure, 30 * style.size);

/** Drops notes in the side margins, and the line numbers of pleadings and manuscripts. */
export function dropMarginalia(pages: Page[], style: HouseStyle): void {
  const proseOf = (page: Page): Fragment[] =>
    page.fragments.filter(
      (fragment) =>
        isWide(fragment, style) && (fragment.size > 0.94 * style.size || widthOf(fragment) > 0.8 * style.measure),
    );
  // Left-hand and right-hand pages have different margins.
  for (const side of [0, 1]) {
    const alike = pages.filter((page) => page.index % 2 === side);
    const prose = alike.flatMap(proseOf);
    const usual = {
      left: quantile(
        prose.map((line) => line.left),
        0.1,
      ),
      right: quantile(
        prose.map((line) => line.right),
        0.9,
      ),
    };
    for (const page of alike) {
      const own = proseOf(page);
      if (prose.length < FEWEST_LINES) continue;
      const { left, right } = extentOf([usual, ...own]);
      const outside = page.fragments.filter((fragment) => fragment.right < left || fragment.left > right);
      const numbers = outside.filter((fragment) => /^\d{1,4}$/.test(fragment.text));
      const notes = own.length < FEWEST_LINES ? [] : outside.filter((fragment) => isNote(fragment, style));
      const dropped = new Set([...notes, ...(numbers.length >= FEWEST_LINE_NUMBERS ? numbers : [])]);
      page.fragments = page.fragments.filter((fragment) => !dropped.has(fragment));
    }
  }
}

/** A bullet or a paragraph's number can hang in the margin too. */
const isNote = (fragment: Fragment, style: HouseStyle): boolean =>
  fragment.size < 0.94 * style.size && fragment.text.length > 1;
