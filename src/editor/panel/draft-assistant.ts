import * as vscode from "vscode";
import { GooseError } from "../../core/errors";
import type { Session } from "../../core/models/structured/ask";
import { firstError } from "../../core/quality/check-task";
import { recompose, toTask } from "../../core/task/draft";
import { freshSeed } from "../../core/task/random";
import type { Range } from "../../core/task/range";
import { guarded } from "../../core/workflows/guard";
import { judgeDraft } from "../../core/workflows/judge";
import { Examiner } from "../../core/workflows/measure";
import { harder, moreOptions, propose, suggestPhrases } from "../../core/workflows/propose";
import { Sources } from "../../core/workflows/sources";
import type { AuthoringSettings } from "../../core/workflows/start-draft";
import type { ModelRole } from "../model-addresses";
import type { Services } from "../services";
import { authoringSettings } from "../settings";
import type { DraftSession } from "./draft-session";

const NO_REASONING = "The model found no reasoning in this passage. Select another, or choose the span yourself.";

interface Request {
  label: string;
  controller: AbortController;
  found?: { span: Range; pivots: Range[] };
}

/** All that models do for the open draft, one request at a time. */
export class DraftAssistant {
  request?: Request;

  constructor(
    private readonly services: Services,
    private readonly owner: DraftSession,
  ) {}

  propose(keepSpan: boolean): Promise<void> {
    const { owner } = this;
    return this.ask("Proposing a task", "server", async (session) => {
      const start = keepSpan ? owner.draft : { ...owner.draft, span: undefined };
      // The dataset is counted while the model works.
      const [proposed] = await Promise.all([propose(session, start, this.wishes), owner.dataset.tally()]);
      if (proposed) await owner.save(recompose(proposed, await owner.dataset.tally()));
      else owner.notice = { severity: "info", text: NO_REASONING };
    });
  }

  suggest(target: { pivot: number; phrase?: number }): Promise<void> {
    return this.ask("Asking for a wrong answer", "server", async (session) => {
      await this.owner.edit(await suggestPhrases(session, this.owner.draft, target, this.wishes));
    });
  }

  makeHarder(): Promise<void> {
    const { owner } = this;
    const edit = moreOptions(owner.draft);
    if (edit) return owner.edit(edit);
    return this.ask("Making it harder", "server", async (session) => {
      await owner.save(recompose(await harder(session, owner.draft, this.wishes), await owner.dataset.tally()));
    });
  }

  judge(): Promise<void> {
    const { owner } = this;
    this.assertSound();
    return this.ask("Judging the options", "judge", async (session) => {
      await owner.save(await judgeDraft(session, owner.draft, new Sources(owner.dataset)));
    });
  }

  /** In full, and without the passage too: for one task the expert wants the whole picture. */
  measure(): Promise<void> {
    const { owner } = this;
    this.assertSound();
    return this.ask("Measuring", "student", async ({ signal, onWait }) => {
      let done = 0;
      const onRollout = (): void => onWait?.(`Measuring: ${++done} replies so far`);
      const options = { ...(await this.services.measureOptions()), withoutPassage: true, onWait, onRollout };
      const task = toTask(owner.draft);
      try {
        await new Examiner(owner.dataset, options).measure(task, true, signal);
      } finally {
        if (task.measurements) await owner.save({ ...owner.draft, measurements: task.measurements });
      }
    });
  }

  private get wishes(): AuthoringSettings {
    return authoringSettings(this.owner.source.uri);
  }

  private assertSound(): void {
    const error = firstError(toTask(this.owner.draft));
    if (error) throw new GooseError(`Mend the task first. ${error.message}`);
  }

  private async ask(label: string, role: ModelRole, work: (session: Session) => Promise<void>): Promise<void> {
    const { owner, services } = this;
    const request: Request = (this.request = { label, controller: new AbortController() });
    const signal = AbortSignal.any([request.controller.signal, services.requests.signal]);
    owner.onChange?.();
    try {
      // In the status bar, since a notification would cover the panel's own Cancel button.
      await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: label }, async () =>
        work({
          model: guarded(await services.model(role), owner.dataset, owner.draft),
          seed: freshSeed(),
          signal,
          onFound(span, pivots) {
            if (request.found?.span.start === span.start && request.found.pivots.length === pivots.length) return;
            request.found = { span, pivots };
            owner.onChange?.();
          },
          onWait(reason) {
            request.label = reason;
            owner.onChange?.();
          },
        }),
      );
    } catch (error) {
      if (!signal.aborted) throw error;
      owner.notice = { severity: "info", text: "Cancelled." };
    } finally {
      this.request = undefined;
    }
  }
}
