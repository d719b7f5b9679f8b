import { type Estimate, estimateShare, luckOfSplit } from "../statistics";
import { plural, wholePercent } from "../task/text";
import type { Evaluation } from "./job-log";
import { type Comparison, QUESTION_SETS } from "./run-report";

const MOST_LUCK = 0.05;
/** With fewer questions than this, even a gain of ten points usually goes unseen. */
const FEW_QUESTIONS = 200;

const SET_NAMES = {
  validation: { title: "Held-out tasks", noun: "held-out task" },
  questions: { title: "Your own questions", noun: "question" },
} as const;

const accuracyOf = ({ right, total }: Evaluation): Estimate => estimateShare(right / total, total);

/** Accuracy before and after on each set that has been evaluated, and what can fairly be said of it. */
export function compareEvaluations(evaluations: readonly Evaluation[]): Comparison[] {
  return QUESTION_SETS.flatMap((set) => {
    const { title, noun } = SET_NAMES[set];
    const find = (when: string): Evaluation | undefined =>
      evaluations.findLast((evaluation) => evaluation.set === set && evaluation.when === when);
    const [before, after] = [find("before"), find("after")];
    if (!before) return [];
    return {
      set,
      title,
      total: before.total,
      chance: before.chance || undefined,
      before: accuracyOf(before),
      after: after && accuracyOf(after),
      ...(after && judge(before, after, noun)),
    };
  });
}

function judge(before: Evaluation, after: Evaluation, noun: string): Pick<Comparison, "outcome" | "verdict"> {
  const outcome = isClearChange(before, after) ? (after.right > before.right ? "better" : "worse") : "unclear";
  const counts = `${after.right} of ${plural(after.total, noun)} right after training and ${before.right} before`;
  const sentences = {
    better: [`The model got better: it had ${counts}, a gain that luck is unlikely to explain.`],
    worse: [`The model got worse: it had ${counts}, a loss that luck is unlikely to explain.`],
    unclear: [
      `This run does not show that the model got better: it had ${counts}` +
        (after.right === before.right ? "." : ", a difference that luck could explain."),
    ],
  }[outcome];

  if (after.chance && accuracyOf(after).low <= after.chance) {
    sentences.push(`It is not clearly above guessing, which scores ${wholePercent(after.chance)}.`);
  }
  const newlyAnswered = (before.unanswered ?? 0) - (after.unanswered ?? 0);
  if (outcome === "better" && newlyAnswered >= (after.right - before.right) / 2) {
    sentences.push(
      `It may only have learnt the answer format: replies with no answer fell from ${before.unanswered} to ${after.unanswered ?? 0}.`,
    );
  }
  if ((after.unanswered ?? 0) > after.total / 2) {
    sentences.push("Most replies gave no answer in a box. Allow longer replies, or turn direct answers on.");
  } else if (outcome === "unclear" && after.total < FEW_QUESTIONS) {
    sentences.push("So few questions can show only a large change.");
  }
  return { outcome, verdict: sentences.join(" ") };
}

/** A launcher that gives only totals gets the blunter test, of whether the two intervals are apart. */
function isClearChange(before: Evaluation, after: Evaluation): boolean {
  if (after.gained !== undefined && after.lost !== undefined) {
    return luckOfSplit(after.gained, after.lost) < MOST_LUCK;
  }
  const [first, last] = [accuracyOf(before), accuracyOf(after)];
  return last.low > first.high || last.high < first.low;
}
