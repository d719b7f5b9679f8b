import { setTimeout as sleep } from "node:timers/promises";
import { type Dataset, DuplicateError } from "../dataset/dataset";
import type { ChatModel } from "../models/chat";
import type { Session } from "../models/structured/ask";
import { type Meter, metered } from "../models/wrappers";
import type { Concurrency } from "../pool";
import { checkTask, firstError } from "../quality/check-task";
import { measurementOf, verdictOf } from "../quality/difficulty";
import { badDistractor, currentJudgement, doubtfulKey } from "../quality/rules/judge-objects";
import type { BlindTally } from "../task/blind-rules";
import { type Draft, recompose, toTask } from "../task/draft";
import { Failures, TOLERATED_TASKS } from "./failures";
import { guarded } from "./guard";
import { judgeDraft } from "./judge";
import { Examiner, type MeasureOptions } from "./measure";
import { distilled, propose } from "./propose";
import { accept, acceptedRow } from "./review";
import { Sources } from "./sources";
import type { AuthoringSettings } from "./start-draft";

/** How long results gather before they are written, so that they share a flush. No request waits for it. */
const GATHER_MS = 40;

export interface PipelineOptions extends AuthoringSettings {
  model: ChatModel;
  /** Have the model rewrite each passage first, for noisy pages. */
  distil?: boolean;
  judge?: ChatModel;
  /** Tasks that this student always solves are dropped. */
  student?: Pick<MeasureOptions, "student" | "rollouts" | "sampling">;
  /** Append drafts that have no error finding, and that no stage holds back. */
  accept: boolean;
  concurrency: Concurrency;
  onWait?: (reason: string) => void;
}

export interface PassageResult {
  draft: Draft;
  outcome: "accepted" | "drafted" | "no reasoning" | "too easy" | "failed" | "done elsewhere";
  cause?: string;
}

/** One passage's share of the run's concurrency. */
export interface Slot {
  signal: AbortSignal;
  /** Says that only saving is left, so that the next passage can start. */
  release(): void;
}

/** One passage's way from bare text to a task. */
export class Pipeline {
  private readonly author: ChatModel;
  private readonly judge?: ChatModel;
  private readonly examiner?: Examiner;
  private readonly sources: Sources;
  private readonly failures = { author: new Failures(TOLERATED_TASKS), judge: new Failures(TOLERATED_TASKS) };
  private gathering?: Promise<unknown>;

  constructor(
    private readonly dataset: Dataset,
    private readonly options: PipelineOptions,
    private readonly tally: BlindTally,
    meter: Meter,
  ) {
    const { model, judge, student } = options;
    this.author = metered(model, meter);
    this.judge = judge && metered(judge, meter);
    this.examiner =
      student && new Examiner(dataset, { ...options, ...student, student: metered(student.student, meter) });
    this.sources = new Sources(dataset);
  }

  async make(bare: Draft, slot: Slot): Promise<PassageResult> {
    if (!(await this.isOpen(bare))) return { draft: bare, outcome: "done elsewhere" };
    const session = this.session(this.author, bare, slot.signal);
    let proposed: Draft | undefined;
    try {
      const start = this.options.distil ? await distilled(session, bare, this.options) : bare;
      proposed = start && (await propose(session, start, this.options));
      this.failures.author.succeeded();
    } catch (error) {
      const cause = this.failures.author.causeOf(error);
      await this.leave(slot);
      await this.setOutcome(bare, "failed", cause);
      return { draft: bare, outcome: "failed", cause };
    }
    if (!proposed) {
      await this.leave(slot);
      await this.setOutcome(bare, "skipped", "The model found no reasoning.");
      return { draft: bare, outcome: "no reasoning" };
    }
    const draft = recompose(proposed, this.tally);
    this.tally.add(toTask(draft));
    const isLastStage = !this.judge && !this.examiner;
    if (isLastStage) await this.leave(slot);
    const isAccepted = isLastStage && this.options.accept && (await this.acceptAtOnce(draft));
    if (!isAccepted && !(await this.dataset.drafts.setAll([[draft.id, draft]], () => this.isOpen(draft))))
      return { draft, outcome: "done elsewhere" };
    await this.dataset.outcomes.delete(draft.source.hash ?? "");
    return isAccepted ? { draft, outcome: "accepted" } : this.finish(draft, slot);
  }

  /** Runs the stages that a saved draft has not had yet. A draft that a stage holds back stays for review. */
  async finish(start: Draft, slot: Slot): Promise<PassageResult> {
    const { signal } = slot;
    let draft = start;
    try {
      let objection = firstError(toTask(draft))?.message;
      if (!objection && this.judge && !currentJudgement(toTask(draft))) {
        draft = await this.advance(await judgeDraft(this.session(this.judge, draft, signal), draft, this.sources));
        this.failures.judge.succeeded();
      }
      objection ??= checkTask(toTask(draft), [badDistractor, doubtfulKey])[0]?.message;
      if (objection) return { draft, outcome: "drafted", cause: objection };

      if (this.examiner) {
        const task = toTask(draft);
        await this.examiner.measure(task, false, signal);
        draft = await this.advance({ ...draft, measurements: task.measurements });
        const measurement = measurementOf(task, "student");
        if (measurement?.failed)
          return { draft, outcome: "failed", cause: "The student's server failed. The draft is kept." };
        if (measurement && verdictOf(measurement) === "too easy")
          return await this.dropAsEasy(draft, measurement.model);
      }
      if (!this.options.accept) return { draft, outcome: "drafted" };
      await this.leave(slot);
      await this.acceptSaved(draft);
      return { draft, outcome: "accepted" };
    } catch (error) {
      if (error instanceof TakenOver) return { draft, outcome: "done elsewhere" };
      if (error instanceof DuplicateError) return { draft, outcome: "drafted", cause: error.message };
      return { draft, outcome: "failed", cause: `${this.failures.judge.causeOf(error)} The draft is kept.` };
    }
  }

  private session(model: ChatModel, draft: Draft, signal: AbortSignal): Session {
    return { model: guarded(model, this.dataset, draft), seed: draft.seed, signal, onWait: this.options.onWait };
  }

  private leave(slot: Slot): Promise<unknown> {
    slot.release();
    return (this.gathering ??= sleep(GATHER_MS).then(() => (this.gathering = undefined)));
  }

  /** With no stage to come, a sound task needs no stay among the drafts. False when it was not added. */
  private async acceptAtOnce(draft: Draft): Promise<boolean> {
    const row = acceptedRow(this.dataset, draft, "rule");
    try {
      return !firstError(row) && (await this.dataset.add(row, () => this.isOpen(draft)));
    } catch (error) {
      if (error instanceof DuplicateError) return false;
      // The reply is paid for, and the drafts may be writable though the dataset is not.
      await this.dataset.drafts.setAll([[draft.id, draft]], () => this.isOpen(draft)).catch(() => undefined);
      throw error;
    }
  }

  private async acceptSaved(draft: Draft): Promise<void> {
    if (!(await this.isUntouched(draft)) || (await this.isRejected(draft))) throw new TakenOver();
    await accept(this.dataset, draft, "rule");
    // A person may have rejected it meanwhile, without seeing the row.
    if (!(await this.isRejected(draft))) return;
    await this.dataset.remove(draft.id);
    throw new TakenOver();
  }

  /** Whether a passage still wants a draft. Another batch may have had it since the plan was made. */
  private async isOpen(draft: Draft): Promise<boolean> {
    if (await this.dataset.drafts.has(draft.id)) return false;
    const { ids, passageHashes } = await this.dataset.index();
    return !ids.has(draft.id) && !passageHashes.has(draft.source.hash ?? "") && !(await this.isRejected(draft));
  }

  private async isRejected({ source }: Draft): Promise<boolean> {
    return (await this.dataset.outcomes.get(source.hash ?? ""))?.outcome === "rejected";
  }

  /** Review can start while the batch runs, and a person's edit or decision outranks any stage. */
  private async isUntouched({ id }: Draft): Promise<boolean> {
    const stored = await this.dataset.drafts.get(id);
    return stored !== undefined && !stored.touched;
  }

  private async advance(draft: Draft): Promise<Draft> {
    if (await this.dataset.drafts.setAll([[draft.id, draft]], () => this.isUntouched(draft))) return draft;
    throw new TakenOver();
  }

  private async dropAsEasy(draft: Draft, student: string): Promise<PassageResult> {
    await this.setOutcome(draft, "skipped", `Too easy for ${student}.`);
    await this.dataset.drafts.delete(draft.id);
    return { draft, outcome: "too easy" };
  }

  private setOutcome({ source }: Draft, outcome: "skipped" | "failed", reason: string): Promise<void> {
    return this.dataset.outcomes.set(source.hash ?? "", { outcome, reason, path: source.path });
  }
}

class TakenOver extends Error {}
