import { firstError } from "../../src/core/quality/check-task";
import { BlindTally } from "../../src/core/task/blind-rules";
import { type Draft, recompose, spanText, toTask, wholeSpanPivot } from "../../src/core/task/draft";
import type { Benchmark } from "./figure";
import { generatedSources } from "./large-dataset";

const PER_SOURCE = 20;
const PAPER_DISTRACTORS = 10;

/** Prose, maths, code and Chinese in turn. */
function variedDrafts(count: number): Draft[] {
  const drafts: Draft[] = [];
  for (const source of generatedSources()) if (drafts.push(...source.drafts.slice(0, PER_SOURCE)) >= count) break;
  return drafts;
}

/** Other passages' spans share no wording with this one, which is the slowest case for edit distance. */
function asPaperRecipe(draft: Draft, index: number, drafts: Draft[]): Draft {
  const first = index - (index % PER_SOURCE);
  const others = drafts.slice(first, first + PER_SOURCE).filter((other) => other !== draft);
  return { ...draft, pivots: [wholeSpanPivot(spanText(draft), others.slice(0, PAPER_DISTRACTORS).map(spanText))] };
}

/** Milliseconds for each draft, from the very first: to compose it, and for all that a batch does with its options. */
function timesOf(drafts: Draft[]): { composing: number[]; inAll: number[] } {
  const tally = new BlindTally();
  const times = { composing: [] as number[], inAll: [] as number[] };
  for (const draft of drafts) {
    const started = performance.now();
    const task = toTask(recompose(draft, tally));
    times.composing.push(performance.now() - started);
    tally.add(task);
    const error = firstError(task);
    times.inAll.push(performance.now() - started);
    if (error) throw new Error(`A generated task is unsound: ${error.message}`);
  }
  return times;
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const percentile99 = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(0.99 * values.length)]!;

const benchmark: Benchmark = async function* ({ quick }) {
  const drafts = variedDrafts(quick ? 1000 : 10_000);
  const detail = `${drafts.length.toLocaleString("en")} generated passages, nine options`;
  const balanced = timesOf(drafts);
  const paper = timesOf(drafts.map(asPaperRecipe));
  const unit = "ms";
  yield { what: "Composing a balanced task, mean", value: mean(balanced.composing), unit, atMost: 5, detail };
  yield { what: "The same, 99th percentile", value: percentile99(balanced.composing), unit, atMost: 5 };
  yield { what: "With the blind tally and the error rules, mean", value: mean(balanced.inAll), unit };
  yield { what: "All three for the paper recipe, mean", value: mean(paper.inAll), unit };
};

export default benchmark;
