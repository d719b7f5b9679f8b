import type { Dataset } from "../dataset/dataset";
import { beatsGuessing, graded, measurementOf, teacherGapOf, type Verdict, verdictOf } from "../quality/difficulty";
import { currentJudgement } from "../quality/rules/judge-objects";
import type { Judgement, Measurement, Task } from "../task/row";
import { excerpt, percent, plural } from "../task/text";
import { repliesOf } from "./measure";

/** What models have made of one task, in the expert's words. */
export interface TaskResults {
  remarks: string[];
  /** What the student did, most often first: a letter, "none", "cut off" or "failed". */
  outcomes: { outcome: string; count: number; reply?: string }[];
}

const MEANINGS: Record<Verdict, string> = {
  "too easy": "Too easy",
  effective: "Effective",
  unsolved: "Unsolved",
  inconclusive: "Inconclusive",
};

/** Undefined when nothing is known of the task as it is now. */
export async function resultsOf(dataset: Dataset, task: Task): Promise<TaskResults | undefined> {
  const [judgement, measurement] = [currentJudgement(task), measurementOf(task, "student")];
  const judged = judgement ? [describeJudgement(judgement)] : [];
  if (!measurement) return judgement && { remarks: judged, outcomes: [] };
  const replies = await repliesOf(dataset, measurement);
  const outcomes = Object.entries({ ...measurement.picks, "cut off": measurement.cutOff, failed: measurement.failed })
    .filter(([, count]) => count > 0)
    .map(([outcome, count]) => ({ outcome, count, reply: replies[outcome] }));
  return {
    remarks: [...judged, ...describeMeasurement(task, measurement)],
    outcomes: outcomes.sort((a, b) => b.count - a.count),
  };
}

function describeJudgement({ model, objections, replaced }: Judgement): string {
  const mended =
    replaced.length > 0 ? ` Spares replaced ${replaced.map((text) => `"${excerpt(text)}"`).join(", ")}.` : "";
  return `Judged by ${model}: ${objections.length > 0 ? plural(objections.length, "objection") : "no objection"}.${mended}`;
}

function describeMeasurement(task: Task, own: Measurement): string[] {
  const verdict = verdictOf(own);
  const chance = `guessing earns ${percent(1 / task.options.length)}`;
  const isLuck = verdict === "effective" && own.full && !beatsGuessing(own, task.options.length);
  const blind = measurementOf(task, "no-passage", own.model);
  const gap = teacherGapOf(task);
  return [
    `${MEANINGS[verdict]}: ${own.model} was right ${own.right} of ${graded(own)} times; ${chance}.${isLuck ? " That is no better than chance." : ""}`,
    ...(blind && graded(blind) > 0
      ? [`Without the passage it was right ${blind.right} of ${graded(blind)} times.`]
      : []),
    ...(gap === "teacher solves" ? ["The teacher solves it, so the student has something to learn here."] : []),
  ];
}
