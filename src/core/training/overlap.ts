/** A run of this many words is seldom shared by chance. */
const RUN_WORDS = 8;
/** A shorter question counts when it appears whole, unless it is so short that it could appear anywhere. */
const FEWEST_WORDS = 5;

/** In scripts that have no spaces, each character counts as a word. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;

const wordsOf = (text: string): string[] =>
  text.normalize("NFKC").toLowerCase().replace(UNSPACED, " $& ").match(WORD) ?? [];

/** Finds training text that would give away one of the questions on which the model is then judged. */
export class QuestionIndex {
  private readonly questionOfRun = new Map<string, number>();
  private readonly runLengths = new Set<number>();

  add(text: string, number: number): void {
    const words = wordsOf(text);
    if (words.length < FEWEST_WORDS) return;
    const length = Math.min(words.length, RUN_WORDS);
    this.runLengths.add(length);
    for (const run of runs(words, length)) this.questionOfRun.set(run, number);
  }

  /** The number of a question that shares wording with the text. */
  overlapping(text: string): number | undefined {
    const words = wordsOf(text);
    for (const length of this.runLengths) {
      for (const run of runs(words, length)) {
        const question = this.questionOfRun.get(run);
        if (question) return question;
      }
    }
    return undefined;
  }
}

function* runs(words: readonly string[], length: number): Generator<string> {
  for (let start = 0; start + length <= words.length; start++) yield words.slice(start, start + length).join(" ");
}
