import { GooseError } from "../errors";
import { shortHash } from "../hash";
import { isFinal, type JobStatus, type RayClient } from "../training/ray-client";
import type { RunReceipt } from "../training/receipt";
import { readReceipts, readRun, refreshRun, saveRunFile, updateReceipt } from "./runs";
import type { Shipment } from "./shipment";

export interface Submission {
  id: string;
  /** False when the cluster had this very job already. */
  isNew: boolean;
}

/** Starts the job, unless an earlier try did. The receipt is written first, so that no job runs unrecorded. */
export async function submitShipment(shipment: Shipment, client: RayClient, signal?: AbortSignal): Promise<Submission> {
  const { dataset, job, tasks } = shipment;
  await client.version(signal);
  const receipts = await readReceipts(dataset);
  await assertNoUnheardJob(shipment, receipts, client, signal);
  const { id, isNew } = await chooseId(job.name, receipts, client, signal);

  if (isNew || !receipts.has(id)) {
    await saveRunFile(
      dataset,
      id,
      "tasks.jsonl",
      tasks.map((task) => `${JSON.stringify(task)}\n`),
    );
    await dataset.receipts.set(id, receiptFor(shipment, client.address));
  }
  if (isNew) await client.submit(id, job, signal);
  await updateReceipt(dataset, id, { confirmed: true, trainer: client.address, status: undefined });
  if (!isNew) await refreshRun(dataset, await readRun(dataset, id), client, signal);
  return { id, isNew };
}

/**
 * An id is made from the job's content and a serial number, so a retry in any process comes to the same one, and Ray
 * runs one job per id. The number moves on only past a run that is over, and that the user has heard of.
 */
async function chooseId(
  packageName: string,
  receipts: ReadonlyMap<string, RunReceipt>,
  client: RayClient,
  signal?: AbortSignal,
): Promise<Submission> {
  for (let serial = 1; ; serial++) {
    const id = `golden-goose-${shortHash(packageName).slice(0, 8)}-${serial}`;
    const status = await client.find(id, signal);
    const receipt = receipts.get(id);
    if (status && !isHistory(status, receipt)) return { id, isNew: false };
    // An unconfirmed job on another cluster may be running, and keeps its receipt.
    const isFree = !receipt || (!receipt.confirmed && receipt.trainer === client.address);
    if (!status && isFree) return { id, isNew: true };
  }
}

/** A success that nobody has seen yet, as after a time-out while waiting, is what a retry is after. */
function isHistory(status: JobStatus, receipt?: RunReceipt): boolean {
  if (!receipt?.confirmed || !isFinal(status)) return false;
  return status.state !== "SUCCEEDED" || receipt.status?.state === "SUCCEEDED";
}

/** A retry after the tasks or settings have changed is a different job, and the user may not know of the first. */
async function assertNoUnheardJob(
  { dataset, job }: Shipment,
  receipts: ReadonlyMap<string, RunReceipt>,
  client: RayClient,
  signal?: AbortSignal,
): Promise<void> {
  for (const [id, receipt] of receipts) {
    if (receipt.confirmed || receipt.trainer !== client.address || receipt.package === job.name) continue;
    const status = await client.find(id, signal);
    if (!status) continue;
    await updateReceipt(dataset, id, { confirmed: true, status: undefined });
    if (isFinal(status)) continue;
    throw new GooseError(
      `Nothing was sent: your earlier send did start, as ${id}, with other tasks or settings, and has not ended. ` +
        "Stop it, or send again to run both.",
    );
  }
}

function receiptFor({ job, tasks, set, chance, blend, questions, entryPoint }: Shipment, trainer: string): RunReceipt {
  return {
    trainer,
    sentAt: new Date().toISOString(),
    package: job.name,
    settings: job.settings,
    taskCount: tasks.length,
    validationCount: set.counts.validation,
    chance,
    blend: blend && { name: blend.name, count: blend.count },
    questions: questions && { name: questions.name, count: questions.rows.length },
    entryPoint,
    confirmed: false,
  };
}
