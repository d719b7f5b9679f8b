import { setTimeout as sleep } from "node:timers/promises";
import type { Dataset } from "../../core/dataset/dataset";
import { GooseError, messageOf } from "../../core/errors";
import type { RayClient } from "../../core/training/ray-client";
import { reportRun, type Run, stateOf } from "../../core/training/run";
import { isActive, type RunReport } from "../../core/training/run-report";
import { refreshRun, watchRun } from "../../core/workflows/runs";
import { FixableError, openSetting } from "../errors";
import type { Services } from "../services";
import { setting } from "../settings";
import { connectTrainer } from "./connect";

const RECONNECT_MS = 10_000;

/** One run, kept in touch with its cluster for as long as it lasts. */
export class LiveRun {
  report: RunReport;
  /** Why the report may be out of date. */
  outOfTouch?: string;
  private watching?: AbortController;

  constructor(
    private readonly services: Services,
    readonly dataset: Dataset,
    public run: Run,
    private readonly onChange: (run: LiveRun, before: RunReport) => void,
  ) {
    this.report = reportRun(run);
  }

  /** Starts afresh from `run`, with the address and token that are set now. */
  follow(run = this.run): void {
    this.watching?.abort();
    this.watching = new AbortController();
    this.show(run);
    void this.keepInTouch(AbortSignal.any([this.watching.signal, this.services.lifetime.signal]));
  }

  async stop(): Promise<void> {
    await (await this.client()).stop(this.run.id);
  }

  private async keepInTouch(signal: AbortSignal): Promise<void> {
    const show = (run: Run): void => void (signal.aborted || this.show(run));
    while (!signal.aborted) {
      try {
        const client = await this.client();
        // One question first, since following puts up with a long silence before it says anything.
        show(await refreshRun(this.dataset, this.run, client, signal));
        if (isActive(stateOf(this.run.receipt))) {
          await watchRun(this.dataset, this.run, client, { signal, onChange: show });
        }
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (!(error instanceof GooseError)) this.services.log.error(error instanceof Error ? error : String(error));
        if (!isActive(this.report.state)) return;
        this.show(this.run, messageOf(error));
        await sleep(RECONNECT_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  /** A receipt may have come with a cloned repository, so only the address that the user has set is ever asked. */
  private async client(): Promise<RayClient> {
    const url = setting("trainer.url");
    const client = url ? await connectTrainer(this.services, url) : undefined;
    if (client?.address === this.run.receipt.trainer) return client;
    throw new FixableError(
      `This run was sent to ${this.run.receipt.trainer}. Set goldenGoose.trainer.url to that address to follow it.`,
      openSetting("trainer.url"),
    );
  }

  private show(run: Run, outOfTouch?: string): void {
    const before = this.report;
    this.run = run;
    this.report = reportRun(run);
    this.outOfTouch = outOfTouch;
    this.onChange(this, before);
  }
}
