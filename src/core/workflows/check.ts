import type { Dataset } from "../dataset/dataset";
import type { Replacements } from "../dataset/replacements";
import type { Row } from "../dataset/rows";
import { pacer } from "../pace";
import { checkTask, isDismissed, TASK_RULES } from "../quality/check-task";
import { DUPLICATE_TASK, NEAR_DUPLICATE, REPEATED_ID, Repeats } from "../quality/repeats";
import type { SetAudit } from "../quality/set-audit";
import type { Finding } from "../task/finding";
import type { Task } from "../task/row";
import { plural } from "../task/text";
import { FolderReplacements } from "./folder-replacements";
import { SOURCE_CHANGED, Sources } from "./sources";

export const NOT_A_TASK = "not-a-task";
export const BROKEN_JOURNAL = "broken-journal";
const LISTED_NAME = "listed-name";

/** Of every rule that can have a finding on a task. */
export const RULE_NAMES = [
  ...TASK_RULES.map(({ name }) => name),
  REPEATED_ID,
  DUPLICATE_TASK,
  NEAR_DUPLICATE,
  SOURCE_CHANGED,
  LISTED_NAME,
];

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
  const replacements = new FolderReplacements(dataset);
  const pause = pacer();
  for await (const { line, task, problem } of rows) {
    if (!task) {
      yield {
        line,
        findings: [{ rule: NOT_A_TASK, severity: "error", message: `This line is not a task: ${problem}.` }],
      };
      continue;
    }
    audit.add(task);
    const inContext = [
      ...repeats.check(task, line),
      (await sources.check(task)) ?? [],
      listedName(task, replacements.of(task)) ?? [],
    ].flat();
    yield { line, task, findings: [...checkTask(task), ...inContext.filter((finding) => !isDismissed(task, finding))] };
    await pause();
  }
  // Rollouts and judgements are left out, since a model can be asked for those again.
  for (const journal of [dataset.drafts, dataset.outcomes, dataset.receipts]) {
    const { brokenLines } = await journal.index();
    if (brokenLines.length > 0) audit.note(brokenJournal(journal.path, brokenLines));
  }
}

function brokenJournal(path: string, lines: readonly number[]): Finding {
  const which = lines.length > 1 ? `${plural(lines.length, "line")}, from line ${lines[0]},` : `Line ${lines[0]}`;
  const message = `${which} of ${path} cannot be read. Whatever was recorded there is not in use: mend it, or delete it.`;
  return { rule: BROKEN_JOURNAL, severity: "warning", message };
}

function listedName(task: Task, replacements: Replacements): Finding | undefined {
  if (replacements.isEmpty || [task.question, ...task.options].every((text) => replacements.apply(text) === text))
    return undefined;
  const message =
    "It holds a name that has since been listed for replacement. Preview the task and save it to replace it here too.";
  return { rule: LISTED_NAME, severity: "warning", message };
}
