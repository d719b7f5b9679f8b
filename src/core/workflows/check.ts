import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Dataset } from "../dataset/dataset";
import type { Row } from "../dataset/rows";
import { checkTask, isDismissed, TASK_RULES } from "../quality/check-task";
import { DUPLICATE_TASK, NEAR_DUPLICATE, REPEATED_ID, Repeats } from "../quality/repeats";
import type { SetAudit } from "../quality/set-audit";
import type { Finding } from "../task/finding";
import type { Task } from "../task/row";
import { SOURCE_CHANGED, Sources } from "./sources";

export const NOT_A_TASK = "not-a-task";

/** Of every rule that can have a finding on a task. */
export const RULE_NAMES = [
  ...TASK_RULES.map(({ name }) => name),
  REPEATED_ID,
  DUPLICATE_TASK,
  NEAR_DUPLICATE,
  SOURCE_CHANGED,
];

const LONGEST_TURN_MS = 20;

export interface CheckedRow {
  line: number;
  task?: Task;
  findings: Finding[];
}

/** Every instant check, for rows from a file or from an editor. `audit` has the whole set's findings at the end. */
export async function* checkRows(
  rows: AsyncIterable<Row> | Iterable<Row>,
  dataset: Dataset,
  audit: SetAudit,
): AsyncGenerator<CheckedRow> {
  const repeats = new Repeats();
  const sources = new Sources(dataset);
  let turnStarted = Date.now();
  for await (const { line, task, problem } of rows) {
    if (!task) {
      yield {
        line,
        findings: [{ rule: NOT_A_TASK, severity: "error", message: `This line is not a task: ${problem}.` }],
      };
      continue;
    }
    audit.add(task);
    const inContext = [...repeats.check(task, line), (await sources.check(task)) ?? []].flat();
    yield { line, task, findings: [...checkTask(task), ...inContext.filter((finding) => !isDismissed(task, finding))] };
    if (Date.now() - turnStarted < LONGEST_TURN_MS) continue;
    await yieldToOthers();
    turnStarted = Date.now();
  }
}
