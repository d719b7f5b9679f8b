import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { Random } from "../../src/core/task/random";
import { GeneratedText } from "./generated-text";

const OTHER_WORDS = "never rarely twice only partly always barely seldom hardly wholly".split(" ");

const hiddenIn = (passage: string): string[] =>
  passage
    .split(/(?<=\.)\s+/)
    .slice(2, 4)
    .map((sentence) => sentence.replace(/^\[\d+\] /, ""));

const pivotWords = (sentence: string): string[] => sentence.split(" ").slice(1, 7);

/** Markdown sections that are one passage each, of about 1,400 characters. */
export function sections(text: GeneratedText, count: number): string[] {
  function passage(): string {
    const drawn = text.sentences("prose", 7, 9).trim();
    // A clause can come up twice by chance, and a pivot in it would rightly be refused as ambiguous.
    const repeats = hiddenIn(drawn).some((sentence) => drawn.split(pivotWords(sentence).join(" ")).length > 2);
    return repeats ? passage() : drawn;
  }
  return Array.from({ length: count }, (_, n) => `# Section ${n}\n\n${passage()}\n\n`);
}

export const writeBook = (path: string, passages: number): Promise<void> =>
  writeFile(path, sections(new GeneratedText(new Random(1)), passages));

export const passageIn = (prompt: string): string | undefined => /<passage>\n([^]*)\n<\/passage>/.exec(prompt)?.[1];

/** A valid reply for a passage of that book, in the recipe that the prompt asks for, and of a real one's length. */
export function simulatedReply(prompt: string): string | undefined {
  const passage = passageIn(prompt);
  if (passage === undefined) return undefined;
  const hidden = hiddenIn(passage);
  if (prompt.includes('"removed_content"')) {
    const words = hidden.join(" ").split(" ");
    const distractors = OTHER_WORDS.map((word, n) => words.toSpliced(2 + 2 * n, 1, word).join(" "));
    return JSON.stringify({ removed_content: words.join(" "), distractors });
  }
  const pivots = hidden.map((sentence, n) => {
    const words = pivotWords(sentence);
    const wrong = OTHER_WORDS.slice(0, 4).map((word, at) => words.toSpliced(at, at % 2, word).join(" "));
    return { sentence: 3 + n, phrase: words.join(" "), wrong };
  });
  return JSON.stringify({ span: "3-4", pivots });
}

/** Throws unless the file has a line for each passage. */
export async function expectTasks(path: string, passages: number): Promise<void> {
  let lines = 0;
  for await (const chunk of createReadStream(path, "latin1")) lines += chunk.split("\n").length - 1;
  if (lines !== passages) throw new Error(`${passages} passages gave ${lines} tasks in ${path}.`);
}
