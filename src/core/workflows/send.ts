import { randomBytes } from "node:crypto";
import { basename } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { readRows } from "../dataset/rows";
import { GooseError } from "../errors";
import { checkTask } from "../quality/check-task";
import { isError } from "../task/finding";
import type { Task } from "../task/row";
import { plural } from "../task/text";
import { buildJobPackage, type JobPackage } from "../training/job-package";
import type { RayClient } from "../training/ray-client";
import { parseTrainingSettings, type TrainingSettings } from "../training/settings";

const EXAMPLES_SHOWN = 3;

/** A job that is packed and has not left. */
export interface Shipment {
  dataset: Dataset;
  settings: TrainingSettings;
  job: JobPackage;
  sources: string[];
  leftOut: { line: number; reason: string }[];
}

export async function prepareShipment(
  dataset: Dataset,
  wishes: Partial<TrainingSettings>,
  trainerFolder: string,
): Promise<Shipment> {
  const settings = parseTrainingSettings(wishes);
  const leftOut: Shipment["leftOut"] = [];
  const sources = new Set<string>();
  async function* soundTasks(): AsyncGenerator<Task> {
    let count = 0;
    for await (const { line, task, problem } of readRows(dataset.path)) {
      const reason = task ? checkTask(task).find(isError)?.message : `It is not a task: ${problem}.`;
      if (reason) leftOut.push({ line, reason });
      else if (task) {
        if (task.source?.path) sources.add(task.source.path);
        count++;
        yield task;
      }
    }
    const [first] = leftOut;
    if (count === 0 && first) {
      throw new GooseError(
        `No line of ${basename(dataset.path)} is fit to train on. Line ${first.line}: ${first.reason}`,
      );
    }
  }
  const job = await buildJobPackage({ tasks: soundTasks(), settings, trainerFolder });
  return { dataset, settings, job, sources: [...sources], leftOut };
}

/** What will leave and for where, for the user to agree to. */
export function describeShipment({ dataset, settings, job, sources, leftOut }: Shipment, address: string): string[] {
  const more = (items: readonly unknown[]): string =>
    items.length > EXAMPLES_SHOWN ? ` and ${items.length - EXAMPLES_SHOWN} more` : "";
  const from = sources.length > 0 ? `, made from ${sources.slice(0, EXAMPLES_SHOWN).join(", ")}${more(sources)}` : "";
  return [
    `To: the Ray cluster at ${address}`,
    `What: ${plural(job.taskCount, "task")} in ${basename(dataset.path)}${from}, with the training program (${Math.ceil(job.zip.length / 1000).toLocaleString("en")} kB in all). A passage with its answer is the source text itself. File names and keys stay here.`,
    `Job: ${plural(settings.steps, "step")} of GRPO on ${settings.baseModel}`,
    ...(leftOut.length > 0 ? [`Left out: ${plural(leftOut.length, "line")} with errors.`] : []),
    ...leftOut.slice(0, EXAMPLES_SHOWN).map(({ line, reason }) => `  Line ${line}: ${reason}`),
  ];
}

/** Submits the job and returns its id. The receipt is written first, so that no job runs unrecorded. */
export async function submitShipment(shipment: Shipment, client: RayClient, signal?: AbortSignal): Promise<string> {
  const { dataset, settings, job } = shipment;
  const sentAt = new Date().toISOString();
  const id = `golden-goose-${sentAt.slice(0, 10)}-${randomBytes(4).toString("hex")}`;
  await dataset.receipts.set(id, {
    trainer: client.address,
    sentAt,
    taskCount: job.taskCount,
    package: job.name,
    settings,
  });
  await client.submit(id, job, signal);
  return id;
}
