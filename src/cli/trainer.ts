import type { Dataset } from "../core/dataset/dataset";
import { GooseError } from "../core/errors";
import { RayClient } from "../core/training/ray-client";
import { reportRun, type Run, stateOf } from "../core/training/run";
import { watchRun } from "../core/workflows/runs";
import { describeResults } from "./run-text";
import { EXIT, printable, say, type Shell } from "./shell";

export const TRAINER_OPTION = [
  "--trainer <url>",
  "the Ray dashboard; its token is read from GOLDEN_GOOSE_TRAINER_TOKEN",
] as const;
export const CERTIFICATE_OPTION = ["--certificate <file>", "a private TLS authority to trust, in PEM form"] as const;

export interface TrainerFlags {
  trainer?: string;
  certificate?: string;
}

export function connectTrainer({ trainer, certificate }: TrainerFlags, shell: Shell): RayClient {
  if (!trainer) throw new GooseError("Give the address of the Ray dashboard with --trainer.");
  return new RayClient(trainer, shell.env.GOLDEN_GOOSE_TRAINER_TOKEN, certificate);
}

/** Shows the log until the run ends, and then how it went. */
export async function waitForRun(dataset: Dataset, run: Run, client: RayClient, shell: Shell): Promise<number> {
  shell.signal.addEventListener("abort", () => say(shell.stderr, `The job ${run.id} goes on running on the cluster.`));
  const ended = await watchRun(dataset, run, client, {
    signal: shell.signal,
    onStatus: ({ receipt }) => say(shell.stderr, `Status: ${stateOf(receipt)}`),
    onLog: (text) => shell.stderr.write(printable(text)),
  });
  const report = reportRun(ended);
  for (const line of [`${run.id} ${report.state}`, ...describeResults(report)]) say(shell.stdout, line);
  if (report.state !== "SUCCEEDED") throw new GooseError(report.problem ?? `${report.status}.`);
  return EXIT.done;
}
