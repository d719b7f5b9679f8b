import { basename } from "node:path";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { recordKindOf } from "../../core/documents/formats";
import { GooseError } from "../../core/errors";
import { placeOf } from "../../core/task/place";
import { plural } from "../../core/task/text";
import { type BatchOptions, runBatch } from "../../core/workflows/batch";
import { type BatchPlan, estimateBatch, planBatch } from "../../core/workflows/batch-plan";
import { accountFor, describeBatch, describeProgress } from "../../core/workflows/batch-summary";
import { findDocuments } from "../../core/workflows/find-documents";
import { runCommand, tell } from "../errors";
import { withCancellableProgress } from "../progress";
import type { TasksView } from "../review/tasks-view";
import type { Services } from "../services";
import { authoringSettings, setting } from "../settings";
import { askBatchChoice, type BatchChoices } from "./batch-choices";

/** Makes drafts from whole files and folders. */
export class BatchCommand {
  private running?: AbortController;

  constructor(
    private readonly services: Services,
    private readonly view: TasksView,
  ) {}

  cancel(): void {
    this.running?.abort();
  }

  /** The Explorer passes the item that was clicked, and then all that are selected. */
  async start(clicked: unknown, selected: unknown): Promise<void> {
    this.assertIdle();
    const given = (Array.isArray(selected) ? selected : [clicked]).filter((uri) => uri instanceof vscode.Uri);
    const uris =
      given.length > 0 ? given : await vscode.window.showOpenDialog({ canSelectMany: true, openLabel: "Make Tasks" });
    const dataset = uris?.[0] && (await this.services.datasets.pick(uris[0]));
    if (!uris || !dataset) return;
    const model = await this.services.model();
    await dataset.assertUsable();
    const files = await findDocuments(uris.map((uri) => uri.fsPath));
    if (files.length === 0) throw new GooseError("There is no document there that can be read.");

    const settings = authoringSettings(uris[0]);
    const agreed = await this.agree(files, dataset, uris[0]);
    if (!agreed) return;
    const { plan, choices, limit } = agreed;
    const judge = choices.judge ? await this.services.model("judge") : undefined;
    const student = choices.dropEasy ? await this.services.measureOptions() : undefined;
    await this.run(plan, dataset, {
      ...settings,
      model,
      limit,
      distil: choices.distil,
      judge,
      student,
      accept: false,
      concurrency: this.services.concurrency(model, judge, student?.student),
    });
  }

  private assertIdle(): void {
    if (this.running) throw new GooseError("A batch is running. Wait for it, or cancel it in the Golden Goose view.");
  }

  /** Shows the estimate, and works it out again after each change, until the user starts or backs out. */
  private async agree(
    files: string[],
    dataset: Dataset,
    scope?: vscode.Uri,
  ): Promise<{ plan: BatchPlan; choices: BatchChoices; limit?: number } | undefined> {
    const settings = authoringSettings(scope);
    const hasRecords = files.some((file) => recordKindOf(file));
    let choices: BatchChoices = { distil: false, judge: false, dropEasy: false };
    let plan: BatchPlan | undefined;
    let warnings: string[] = [];
    for (;;) {
      const controller = new AbortController();
      plan ??= await withCancellableProgress("Reading", controller, (report) => {
        warnings = [];
        const onWarning = (text: string): unknown => warnings.push(text);
        return planBatch(files, dataset, {
          ...settings,
          ...choices,
          signal: controller.signal,
          onWarning,
          onFile: (path) => report(basename(path)),
        });
      });
      if (!plan) return undefined;
      const faults = [...plan.unreadable.map(({ cause }) => cause), ...warnings];
      if (plan.passageCount === 0 && !hasRecords) throw new GooseError(faults[0] ?? "There is no text there.");

      const limit = choices.target && plan.existing + choices.target;
      const student = choices.dropEasy ? { rollouts: setting("student.rollouts") } : undefined;
      const estimate = [estimateBatch(plan, { ...settings, ...choices, limit, student }), ...faults.slice(0, 1)].join(
        " ",
      );
      const change = await askBatchChoice(choices, { estimate, hasRecords });
      if (change === "start") for (const fault of faults) this.services.log.warn(fault);
      if (change === "start" || !change) return change && { plan, choices, limit };
      choices = { ...choices, ...change };
      if ("skipPages" in change || "skipSections" in change || "columns" in change) plan = undefined;
    }
  }

  private async run(plan: BatchPlan, dataset: Dataset, options: BatchOptions): Promise<void> {
    const { services, view } = this;
    // Another may have started while this one's documents were being read.
    this.assertIdle();
    const signal = AbortSignal.any([(this.running = new AbortController()).signal, services.requests.signal]);
    let standing = "Making tasks.";
    view.setActivity(standing);
    try {
      await vscode.commands.executeCommand("goldenGoose.tasks.focus");
      const summary = await vscode.window.withProgress({ location: { viewId: "goldenGoose.tasks" } }, () =>
        runBatch(plan, dataset, {
          ...options,
          signal,
          onWait: (reason) => view.setActivity(`${standing} ${reason}…`),
          onResult({ draft: { source }, outcome, cause }, progress) {
            if (cause) services.log.warn(`${source.path}${placeOf(source)} ${outcome}: ${cause}`);
            view.setActivity((standing = `Making tasks: ${describeProgress(progress)}.`));
            services.datasets.changed();
          },
        }),
      );
      services.log.info(describeBatch(plan, summary).join("\n"));
      const account = accountFor(plan, summary).map(([count, what]) => `${count} ${what}`);
      const unread = plan.unreadable.length > 0 ? ` ${plural(plan.unreadable.length, "file")} could not be read.` : "";
      tell(
        `${plural(plan.passageCount, "passage")}: ${account.join("; ")}.${unread}`,
        runCommand("Review", "goldenGoose.review", vscode.Uri.file(dataset.path)),
        { label: "Show Log", run: () => Promise.resolve(services.log.show()) },
      );
      if (summary.stoppedBy && !signal.aborted) throw summary.stoppedBy as Error;
    } finally {
      this.running = undefined;
      view.setActivity(undefined);
    }
  }
}
