import * as z from "zod";
import { answerIndex, LETTERS, MASK } from "../task/row";
import { ANSWER_FORMAT, listOptions, studentPrompt } from "../task/student-prompt";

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

export interface ReadQuestion {
  question: Question;
  /** The question's own words, without our instructions. */
  text: string;
}

/** A string says what is wrong with the row. Half an emoji is replaced, since the cluster's tokeniser would refuse it. */
export function toQuestion(record: unknown, id: string): ReadQuestion | string {
  const { data: row, error } = rowSchema.safeParse(record);
  const [field] = error?.issues[0]?.path ?? [];
  if (field === "options") return `has "options" that are not a JSON list of up to ${LETTERS} texts.`;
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
