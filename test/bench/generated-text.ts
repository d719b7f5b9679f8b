import { Random } from "../../src/core/task/random";

export type Style = "prose" | "typeset" | "maths" | "code" | "chinese";

const SMALL_WORDS = "the of a to in is that and for it with as be on not by are this which from each only".split(" ");
const LINKS = [", so ", ", and ", " because ", ", which means that ", "; hence ", " unless ", ", while "];
const SYLLABLES = "ba con de fer gra hin ist jo ka lum mer nor op pre qui ran sta tion ul ven ing ed al ty".split(" ");
const SYMBOLS = String.raw`x y n k \alpha \beta \lambda \epsilon f(x) g(t) a_n \pi`.split(" ");
const OPERATORS = ["+", "-", "=", "\\le", "\\cdot", "\\to"];
const CLAUSES = 40_000;

/** Text with the shape of real writing, in its word frequencies, sentences and markup, and with no meaning. */
export class GeneratedText {
  private readonly words: string[];
  private readonly clauses: string[];

  constructor(private readonly random: Random) {
    this.words = Array.from({ length: 20_000 }, () => this.several(2, 4, () => this.pick(SYLLABLES)).join(""));
    this.clauses = Array.from({ length: CLAUSES }, () =>
      this.several(6, 12, () => (random.below(2) ? this.pick(SMALL_WORDS) : this.word())).join(" "),
    );
  }

  /** Early words are far commoner than late ones. */
  word(): string {
    return this.words[this.random.below(1 + this.random.below(1 + this.random.below(this.words.length)))]!;
  }

  /** What a pivot could be. */
  phrase(style: Style): string {
    if (style === "chinese") return this.han(4, 9);
    if (style === "code") return `${this.word()} ${this.pick(["+", "-", "*", "//"])} ${this.random.below(64)}`;
    if (style === "maths" && this.random.below(2)) return this.formula();
    return `${this.word()} ${this.pick(SMALL_WORDS)} ${this.several(1, 2, () => this.word()).join(" ")}`;
  }

  /** A sentence, or a line of code, with what ends it. It is in two parts, so that a phrase can go between them. */
  sentence(style: Style): [opening: string, ending: string] {
    if (style === "chinese") return [`${this.han(12, 24)}，`, `${this.han(8, 20)}。`];
    if (style === "code") {
      const call = `${this.word()}_${this.word()} = ${this.word()}.${this.word()}(${this.word()}[${this.word()}], `;
      return [" ".repeat(4 + 4 * this.random.below(2)) + call, `${this.word()}="${this.word()}")\n`];
    }
    const [first, second] = [this.pick(this.clauses), this.pick(this.clauses)];
    const aside = this.random.below(3) === 0;
    const inset = style === "maths" ? ` ${this.formula()}` : style === "typeset" && aside ? ` “${this.word()}’s”` : "";
    const remark = aside && style === "prose" ? ` (${this.word()} ${this.random.below(2000)})` : "";
    return [`${first[0]!.toUpperCase()}${first.slice(1)}${inset}${this.pick(LINKS)}`, `${second}${remark}. `];
  }

  sentences(style: Style, fewest: number, most: number): string {
    return this.several(fewest, most, () => this.sentence(style).join("")).join("");
  }

  private formula(): string {
    const [a, b, c] = [this.pick(SYMBOLS), this.pick(SYMBOLS), this.pick(SYMBOLS)];
    const term = this.random.below(2) ? `\\frac{${b}}{${c}}` : `${b}^{${2 + this.random.below(8)}}`;
    return `$${a} ${this.pick(OPERATORS)} ${term}$`;
  }

  private han(fewest: number, most: number): string {
    return String.fromCharCode(...this.several(fewest, most, () => 0x4e00 + this.random.below(2500)));
  }

  private several<T>(fewest: number, most: number, make: () => T): T[] {
    const items: T[] = [];
    for (let left = fewest + this.random.below(most - fewest + 1); left > 0; left--) items.push(make());
    return items;
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.random.below(items.length)]!;
  }
}
