import pLimit from "p-limit";
import type { Dataset } from "../dataset/dataset";
import type { Journal } from "../dataset/journal";
import { promptHash } from "../hash";
import type { ChatModel } from "../models/chat";
import { only } from "../models/wrappers";
import { type Concurrency, inParallel, widthOf } from "../pool";
import { currentMeasurements, measurementOf, verdictOf, withMeasurement } from "../quality/difficulty";
import { DifficultySummary } from "../quality/difficulty-summary";
import { type Plan, type Runner, runTrial, startTrial, type Trial, trialSchema } from "../quality/rollouts";
import type { Measurement, Role, Task } from "../task/row";
import { Failures, TOLERATED_ROLLOUTS } from "./failures";
import { guarded } from "./guard";
import { soundTasks, surveyRows } from "./sound-tasks";

const TEACHER_ROLLOUTS = 4;
const NO_PASSAGE_ROLLOUTS = 8;

export interface MeasureOptions {
  student: ChatModel;
  /** Tries the tasks that the student never solves. */
  teacher?: ChatModel;
  withoutPassage?: boolean;
  rollouts: number;
  sampling: Measurement["sampling"];
  concurrency: Concurrency;
  onWait?: (reason: string) => void;
  onRollout?: (failure?: Error) => void;
}

const trialsOf = (dataset: Dataset): Journal<Trial> => dataset.journal("rollouts", trialSchema);

const keyOf = ({ promptHash, role, model }: Pick<Measurement, "promptHash" | "role" | "model">): string =>
  `${promptHash} ${role} ${model}`;

/** One reply for each thing that the model did in a measurement. */
export async function repliesOf(dataset: Dataset, measurement: Measurement): Promise<Trial["replies"]> {
  return (await trialsOf(dataset).get(keyOf(measurement)))?.replies ?? {};
}

/** Measures tasks against one student. Rollouts are saved as tasks end or are interrupted, and never asked for twice. */
export class Examiner {
  private readonly limit;
  private readonly failures = new Failures(TOLERATED_ROLLOUTS);

  constructor(
    private readonly dataset: Dataset,
    private readonly options: MeasureOptions,
  ) {
    this.limit = pLimit(widthOf(options.concurrency));
  }

  /** Updates `task.measurements` as it goes, so that the caller has them even after an interruption. */
  async measure(task: Task, full: boolean, signal?: AbortSignal): Promise<void> {
    const { student, teacher, withoutPassage, rollouts } = this.options;
    const own = await this.run(task, student, { role: "student", planned: rollouts, full }, signal);
    if (withoutPassage)
      await this.run(task, student, { role: "no-passage", planned: NO_PASSAGE_ROLLOUTS, full: true }, signal);
    if (teacher && verdictOf(own) === "unsolved") {
      await this.run(task, teacher, { role: "teacher", planned: TEACHER_ROLLOUTS, full: true }, signal);
    }
  }

  private async run(
    task: Task,
    model: ChatModel,
    wish: { role: Role } & Pick<Plan, "planned" | "full">,
    signal?: AbortSignal,
  ): Promise<Measurement> {
    const { sampling, onWait } = this.options;
    const plan = { model: await model.name(signal, onWait), ...wish, sampling };
    const journal = trialsOf(this.dataset);
    const key = keyOf({ ...plan, promptHash: promptHash(task) });
    // A dataset that was copied without its work folder still has its counts.
    const inRow = measurementOf(task, plan.role, plan.model);
    const fromRow = inRow && {
      measurement: inRow,
      replies: {},
      asked: inRow.right + inRow.wrong + inRow.cutOff + inRow.failed,
    };
    const trial = startTrial(task, plan, (await journal.get(key)) ?? fromRow);
    const askedBefore = trial.asked;
    const runner: Runner = {
      model: only(plan.model, guarded(model, this.dataset, task)),
      limit: (request) => this.inTurn(request),
      signal,
      onWait,
      onRollout: (failure) => this.note(failure),
    };
    try {
      await runTrial(task, trial, runner);
    } finally {
      if (trial.asked > askedBefore) await journal.set(key, trial);
      const { right, wrong, cutOff, failed } = trial.measurement;
      if (right + wrong + cutOff + failed > 0) task.measurements = withMeasurement(task, trial.measurement);
    }
    return trial.measurement;
  }

  private inTurn<T>(request: () => Promise<T>): Promise<T> {
    const follow = (): void => void (this.limit.concurrency = widthOf(this.options.concurrency));
    follow();
    return this.limit(() => request().finally(follow));
  }

  private note(failure?: Error): void {
    this.options.onRollout?.(failure);
    if (failure) this.failures.causeOf(failure);
    else this.failures.succeeded();
  }
}

export interface MeasureRun extends MeasureOptions {
  /** Run every task in full, not only the sample. */
  all?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** Measures every sound task, and records the outcomes in their rows, also when it is stopped early. */
export async function measureDataset(
  dataset: Dataset,
  run: MeasureRun,
): Promise<{ summary: DifficultySummary; unsound: number; stoppedBy?: unknown }> {
  await dataset.assertUsable();
  const { hashes, unsound } = await surveyRows(dataset);
  const sample = new Set(hashes.toSorted().slice(0, sampleSize(hashes.length)));
  const summary = new DifficultySummary(await run.student.name(run.signal, run.onWait));
  const examiner = new Examiner(dataset, run);
  const outcomes = new Map<string, Measurement[]>();
  let done = 0;
  let stoppedBy: unknown;

  await inParallel(soundTasks(dataset), run.concurrency, run.signal, async (task, signal) => {
    const [hash, before] = [promptHash(task), JSON.stringify(task.measurements)];
    try {
      await examiner.measure(task, run.all === true || sample.has(hash), signal);
      run.onProgress?.(++done, hashes.length);
    } finally {
      summary.add(task);
      if (JSON.stringify(task.measurements) !== before) outcomes.set(hash, currentMeasurements(task));
    }
  }).catch((error: unknown) => (stoppedBy = error));

  if (outcomes.size > 0) {
    await dataset.update((task) => {
      // Another student may have been measured meanwhile.
      const merged = outcomes
        .get(promptHash(task))
        ?.reduce((row, found) => ({ ...row, measurements: withMeasurement(row, found) }), task);
      return merged && { measurements: merged.measurements };
    });
  }
  return { summary, unsound, stoppedBy };
}

/** A tenth of a small set, 30 tasks of a middling one, a hundredth of a large one. Their hashes pick them at random. */
const sampleSize = (count: number): number => Math.ceil(Math.max(Math.min(count / 10, 30), count / 100));
