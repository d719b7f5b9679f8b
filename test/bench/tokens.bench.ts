import { countTokens } from "gpt-tokenizer";
import { splitUnits } from "../../src/core/documents/sentences";
import { rightOption } from "../../src/core/task/question";
import { MASK, type Task } from "../../src/core/task/row";
import type { Benchmark } from "./figure";
import { sharedCases } from "./shared-cases";

const DISTRACTORS = 10;

interface Balanced {
  passage: string;
  span: string;
  pivots: { text: string; wrong: string[] }[];
}

function balancedTokens({ passage, span, pivots }: Balanced): number {
  const units = splitUnits(passage, "markdown");
  const start = passage.indexOf(span);
  const numberAt = (offset: number): number => 1 + units.findLastIndex((unit) => unit.start <= offset);
  return countTokens(
    JSON.stringify({
      span: `${numberAt(start)}-${numberAt(start + span.length - 1)}`,
      pivots: pivots.map(({ text, wrong }) => ({
        sentence: numberAt(start + span.indexOf(text)),
        phrase: text,
        wrong,
      })),
    }),
  );
}

/** The rows kept eight of the ten distractors, so the first two stand in for the others. */
function paperTokens(task: Task, count: number): number {
  const removed = rightOption(task);
  const kept = task.options.filter((option) => option !== removed);
  return countTokens(JSON.stringify({ removed_content: removed, distractors: [...kept, ...kept].slice(0, count) }));
}

/** What one model wrote for the same passages in both recipes, put back into each recipe's reply, as o200k tokens. */
const tokens: Benchmark = async function* () {
  const balanced = sharedCases<Balanced>("pivots.jsonl");
  const paper = sharedCases<Task>("tasks-paper-recipe.jsonl");
  const passages = paper.map((task) => task.question.replace(MASK, () => rightOption(task) ?? ""));
  if (balanced.length !== paper.length || balanced.some(({ passage }, index) => passage !== passages[index]))
    throw new Error("The two sets of replies are not for the same passages.");
  const mean = (counts: number[]): number => counts.reduce((sum, count) => sum + count) / counts.length;
  const ours = mean(balanced.map(balancedTokens));
  const [ten, eight] = [DISTRACTORS, 8].map((count) => mean(paper.map((task) => paperTokens(task, count))));
  yield {
    what: "Output tokens for a proposal, paper over balanced",
    value: ten / ours,
    unit: "times",
    atLeast: 4,
    detail: `${ten.toFixed(0)} and ${ours.toFixed(0)} on ${paper.length} passages; ${(eight / ours).toFixed(1)} times with only the eight distractors on record`,
  };
};

export default tokens;
