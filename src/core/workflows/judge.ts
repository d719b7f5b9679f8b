import * as z from "zod";
import type { Dataset } from "../dataset/dataset";
import type { Patch } from "../dataset/row-changes";
import { promptHash } from "../hash";
import type { ChatModel } from "../models/chat";
import type { Session } from "../models/structured/ask";
import { signed } from "../models/wrappers";
import { type Concurrency, inParallel } from "../pool";
import { judgeAndMend } from "../quality/judge";
import { currentJudgement } from "../quality/rules/judge-objects";
import { type Draft, toTask } from "../task/draft";
import { freshSeed } from "../task/random";
import { type Judgement, judgementSchema, type Task } from "../task/row";
import { plural } from "../task/text";
import { Failures, TOLERATED_TASKS } from "./failures";
import { guarded } from "./guard";
import { patchFor, reopen } from "./review";
import { soundTasks, surveyRows } from "./sound-tasks";
import { Sources } from "./sources";

const patchSchema = z.looseObject({ judgement: judgementSchema });

export async function judgeDraft(session: Session, draft: Draft, sources: Sources): Promise<Draft> {
  return judgeAndMend({ ...session, model: signed(session.model) }, draft, await sources.sequelOf(toTask(draft)));
}

export interface JudgeRun {
  judge: ChatModel;
  concurrency: Concurrency;
  signal?: AbortSignal;
  onWait?: (reason: string) => void;
  onProgress?: (done: number, total: number, failure?: string) => void;
}

export interface JudgeSummary {
  counts: { sound: number; mended: number; flagged: number; failed: number };
  unsound: number;
  stoppedBy?: unknown;
}

/** Judges every task that this judge has not seen as it is now. Each result is saved as it arrives. */
export async function judgeDataset(dataset: Dataset, run: JudgeRun): Promise<JudgeSummary> {
  await dataset.assertUsable();
  const { hashes, unsound } = await surveyRows(dataset);
  const model = await run.judge.name(run.signal, run.onWait);
  const journal = dataset.journal("judgements", patchSchema);
  const sources = new Sources(dataset);
  const summary: JudgeSummary = { counts: { sound: 0, mended: 0, flagged: 0, failed: 0 }, unsound };
  const patches = new Map<string, Patch>();
  const failures = new Failures(TOLERATED_TASKS);
  let done = 0;

  async function judgementOf(task: Task, signal: AbortSignal): Promise<Judgement> {
    const known = currentJudgement(task);
    if (known?.model === model) return known;
    const key = `${promptHash(task)} ${model}`;
    let patch = await journal.get(key);
    if (!patch) {
      const judged = toTask(
        await judgeDraft(
          { model: guarded(run.judge, dataset, task), seed: freshSeed(), signal, onWait: run.onWait },
          reopen(task),
          sources,
        ),
      );
      const changes = patchFor(task, judged);
      // A row made elsewhere keeps its own framing, which the draft lacks, so the hash is of the row as it will be.
      const judgement = { ...judged.judgement, promptHash: promptHash({ ...task, ...changes }) };
      await journal.set(key, (patch = patchSchema.parse({ ...changes, judgement })));
    }
    patches.set(promptHash(task), patch);
    return patch.judgement;
  }

  await inParallel(soundTasks(dataset), run.concurrency, run.signal, async (task, signal) => {
    try {
      const { objections, replaced } = await judgementOf(task, signal);
      failures.succeeded();
      summary.counts[objections.length > 0 ? "flagged" : replaced.length > 0 ? "mended" : "sound"]++;
      run.onProgress?.(++done, hashes.length);
    } catch (error) {
      const cause = failures.causeOf(error);
      summary.counts.failed++;
      run.onProgress?.(++done, hashes.length, cause);
    }
  }).catch((error: unknown) => (summary.stoppedBy = error));

  if (patches.size > 0) await dataset.update((task) => patches.get(promptHash(task)));
  return summary;
}

export function describeJudging({ counts: { sound, mended, flagged, failed } }: JudgeSummary): string {
  const parts = [
    `${sound} sound`,
    mended > 0 && `${mended} mended with spares`,
    flagged > 0 && `${flagged} flagged with a warning`,
    failed > 0 && `${failed} failed (judge again to retry)`,
  ];
  return `${plural(sound + mended + flagged + failed, "task")} judged: ${parts.filter(Boolean).join(", ")}.`;
}
