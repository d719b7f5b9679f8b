import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { Random } from "../../src/core/task/random";
import { GeneratedText } from "./generated-text";

const OTHER_WORDS = "never rarely twice only partly always barely seldom hardly wholly".split(" ");

/** A Markdown book whose every section is one passage, of about 1,400 characters. */
export async function writeBook(path: string, passages: number): Promise<void> {
  const text = new GeneratedText(new Random(1));
  const section = (_: unknown, n: number): string => `# Section ${n}\n\n${text.sentences("prose", 7, 9).trim()}\n\n`;
  await writeFile(path, Array.from({ length: passages }, section));
}

export const passageIn = (prompt: string): string | undefined => /<passage>\n([^]*)\n<\/passage>/.exec(prompt)?.[1];

/** A valid reply for a passage of that book, in the recipe that the prompt asks for, and of a real one's length. */
export function simulatedReply(prompt: string): string | undefined {
  const sentences = passageIn(prompt)?.split(/(?<=\.)\s+/);
  if (!sentences) return undefined;
  const hidden = sentences.slice(2, 4).map((sentence) => sentence.replace(/^\[\d+\] /, ""));
  if (prompt.includes('"removed_content"')) {
    const words = hidden.join(" ").split(" ");
    const distractors = OTHER_WORDS.map((word, n) => words.toSpliced(2 + 2 * n, 1, word).join(" "));
    return JSON.stringify({ removed_content: words.join(" "), distractors });
  }
  const pivots = hidden.map((sentence, n) => {
    const words = sentence.split(" ").slice(1, 7);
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
