import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { parse as parseCsv } from "csv-parse";
import * as z from "zod";
import { GooseError, messageOf } from "../errors";
import { answerIndex, LETTERS, MASK } from "../task/row";
import { ANSWER_FORMAT, listOptions, studentPrompt } from "../task/student-prompt";
import { parseJson } from "../json";

const FREE_FORMAT = "Think it through, then end your reply with your final answer in \\boxed{}.";
/** GSM8K's answers are worked solutions, whose result follows this. */
const RESULT_MARK = "####";

const answerSchema = z.union([z.string(), z.number(), z.boolean()]).transform((answer) => String(answer).trim());
const rowSchema = z.object({
  prompt: z.union([z.string(), z.array(z.object({ role: z.string(), content: z.string() })).min(1)]).nullish(),
  question: z.string().nullish(),
  problem: z.string().nullish(),
  options: z.array(z.string()).max(LETTERS).nullish(),
  answer: answerSchema.nullish(),
  reward_model: z.object({ ground_truth: answerSchema }).nullish(),
});

/** A question from outside the dataset, as trainer/questions.py reads it. */
export interface Question {
  id: string;
  prompt: { role: string; content: string }[];
  answer: string;
  /** How many options it has. 0 when the answer is free text. */
  choices: number;
}

/** Streams a file of questions with their answers. `text` is the question's own words, without our instructions. */
export async function* readQuestions(path: string): AsyncGenerator<{ question: Question; text: string }> {
  let position = 0;
  for await (const record of records(path)) {
    position++;
    const read = toQuestion(record, `row-${position}`);
    if (typeof read === "string") throw new GooseError(`Row ${position} of ${basename(path)} ${read}`);
    yield read;
  }
  if (position === 0) throw new GooseError(`${basename(path)} holds no questions.`);
}

async function* records(path: string): AsyncGenerator<unknown> {
  const input = createReadStream(path, "utf8");
  try {
    if (/\.csv$/i.test(path)) {
      const columns = (header: string[]): string[] => header.map((name) => name.trim().toLowerCase());
      const parser = parseCsv({ columns, bom: true, skip_empty_lines: true });
      yield* input.on("error", (error) => parser.destroy(error)).pipe(parser);
    } else {
      for await (const line of createInterface({ input, crlfDelay: Infinity })) {
        if (line.trim()) yield parseJson(line.trim());
      }
    }
  } catch (error) {
    throw new GooseError(`Cannot read the questions in ${path}: ${messageOf(error)}.`, { cause: error });
  } finally {
    input.destroy();
  }
}

/** A string says what is wrong with the row. Half an emoji is replaced, since the cluster's tokeniser would refuse it. */
function toQuestion(record: unknown, id: string): { question: Question; text: string } | string {
  const row = rowSchema.safeParse(record).data;
  const asked = row?.prompt ?? row?.question ?? row?.problem;
  const answer = (row?.reward_model?.ground_truth ?? row?.answer)?.split(RESULT_MARK).at(-1)?.trim();
  if (!asked || !answer) {
    return 'needs a "question" (or "prompt") and an "answer": one JSON object on each line, or columns of a CSV file.';
  }
  const text = typeof asked === "string" ? asked : asked.map(({ content }) => content).join("\n");
  const options = row?.options ?? [];
  if (options.length === 0) {
    const prompt = typeof asked === "string" ? [{ role: "user", content: asked }] : asked;
    const instructed = prompt.map(({ role, content }, index) => ({
      role,
      content: (index === prompt.length - 1 && !text.includes("\\boxed")
        ? `${content}\n\n${FREE_FORMAT}`
        : content
      ).toWellFormed(),
    }));
    return { question: { id, prompt: instructed, answer, choices: 0 }, text };
  }

  const right = options[answerIndex({ options, answer })];
  if (right === undefined) return `has the answer "${answer}", which is not the capital letter of one of its options.`;
  const content = text.includes(MASK)
    ? studentPrompt({ question: text, options })
    : [text, "Options:", listOptions(options), ANSWER_FORMAT].join("\n\n");
  const prompt = [{ role: "user", content: content.toWellFormed() }];
  return { question: { id, prompt, answer, choices: options.length }, text: `${text}\n${right}` };
}
