import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { explainFileError } from "../dataset/file-errors";
import { codeOf, GooseError } from "../errors";
import { NoReplyError } from "../training/dashboard";
import { followJob, type FollowOptions } from "../training/follow";
import { type RayClient, UnknownJobError } from "../training/ray-client";
import { receiptSchema, type RunReceipt } from "../training/receipt";
import { type Run, stateOf } from "../training/run";
import { isActive } from "../training/run-report";

const SAVE_LOG_EVERY_MS = 30_000;
/** An id names a folder, and receipts may come with a cloned repository. */
const PLAIN_ID = /^[\w-]+$/;
const NEVER_ARRIVED = "The job has not reached the cluster. Unless it is still being sent, send the dataset again.";

type RunFile = "tasks.jsonl" | "log.txt";

export const runFilePath = (dataset: Dataset, id: string, name: RunFile): string =>
  join(dataset.workFolder, "runs", id, name);

/** By id, newest first. */
export async function readReceipts(dataset: Dataset): Promise<Map<string, RunReceipt>> {
  const receipts = [...(await dataset.receipts.all())].flatMap(([id, stored]): [string, RunReceipt][] => {
    const receipt = receiptSchema.safeParse(stored).data;
    return receipt && PLAIN_ID.test(id) ? [[id, receipt]] : [];
  });
  return new Map(receipts.sort(([, a], [, b]) => b.sentAt.localeCompare(a.sentAt)));
}

export async function updateReceipt(dataset: Dataset, id: string, changes: Partial<RunReceipt>): Promise<RunReceipt> {
  const known = await requireReceipt(dataset, id);
  const receipt = { ...known, ...changes };
  if (JSON.stringify(receipt) !== JSON.stringify(known)) await dataset.receipts.set(id, receipt);
  return receipt;
}

export async function saveRunFile(
  dataset: Dataset,
  id: string,
  name: RunFile,
  content: string | string[],
): Promise<void> {
  const path = runFilePath(dataset, id, name);
  // Another window may be reading or writing the same run.
  const unfinished = `${path}.${randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(unfinished, content, { flush: true });
    await rename(unfinished, path);
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** The run as it was last seen. No cluster is asked. */
export async function readRun(dataset: Dataset, id: string): Promise<Run> {
  const receipt = await requireReceipt(dataset, id);
  const path = runFilePath(dataset, id, "log.txt");
  const log = await readFile(path, "utf8").catch((error: unknown) => {
    if (codeOf(error) === "ENOENT") return "";
    throw explainFileError(error, path);
  });
  return { id, receipt, log };
}

/** Whether the cluster could tell more than is recorded. A lost job may turn up, as when a tunnel is put right. */
export const mayHaveNews = (receipt: RunReceipt): boolean => isActive(stateOf(receipt)) || stateOf(receipt) === "LOST";

/** Asks the cluster once, and records what it says. */
export async function refreshRun(dataset: Dataset, run: Run, client: RayClient, signal?: AbortSignal): Promise<Run> {
  try {
    // Status first: a log read after a final status is complete.
    const status = await client.status(run.id, signal);
    const log = await client.log(run.id, signal).catch((error: unknown) => {
      // A log goes down with its node, and the status is still news.
      if (error instanceof GooseError && !(error instanceof NoReplyError)) return "";
      throw error;
    });
    return await record(dataset, { ...run, log: log || run.log }, status);
  } catch (error) {
    return recordLoss(dataset, run, error);
  }
}

export interface WatchOptions extends Pick<FollowOptions, "signal" | "intervalMs"> {
  onChange?: (run: Run) => void;
  onStatus?: (run: Run) => void;
  onLog?: (newText: string) => void;
}

/** Follows a run to its end, keeping its status and log, which Ray forgets when it restarts. */
export async function watchRun(dataset: Dataset, start: Run, client: RayClient, options: WatchOptions): Promise<Run> {
  let run = start;
  let savedAt = 0;
  try {
    await followJob(client, run.id, {
      ...options,
      async onLog(text, log) {
        run = { ...run, log };
        options.onLog?.(text);
        options.onChange?.(run);
        if (Date.now() - savedAt < SAVE_LOG_EVERY_MS) return;
        savedAt = Date.now();
        await saveRunFile(dataset, run.id, "log.txt", log);
      },
      async onStatus(status) {
        run = await record(dataset, run, status);
        options.onStatus?.(run);
        options.onChange?.(run);
      },
    });
  } catch (error) {
    run = await recordLoss(dataset, run, error);
    options.onChange?.(run);
  }
  return run;
}

/** The log goes first, because nobody asks again about a run that is recorded as over. */
async function record(dataset: Dataset, run: Run, status: RunReceipt["status"]): Promise<Run> {
  if (run.log) await saveRunFile(dataset, run.id, "log.txt", run.log);
  return { ...run, receipt: await updateReceipt(dataset, run.id, { status }) };
}

async function recordLoss(dataset: Dataset, run: Run, error: unknown): Promise<Run> {
  if (!(error instanceof UnknownJobError)) throw error;
  // Another window may have seen how it ended.
  const saved = await readRun(dataset, run.id);
  if (!mayHaveNews(saved.receipt)) return saved;
  if (run.receipt.confirmed) return record(dataset, run, { state: "LOST", message: error.message });
  // Not recorded, since its upload may be under way.
  return { ...run, receipt: { ...run.receipt, status: { state: "LOST", message: NEVER_ARRIVED } } };
}

async function requireReceipt(dataset: Dataset, id: string): Promise<RunReceipt> {
  const receipt = PLAIN_ID.test(id) ? receiptSchema.safeParse(await dataset.receipts.get(id)).data : undefined;
  if (!receipt) throw new GooseError(`${dataset.path} has no run named ${id}.`);
  return receipt;
}
