import { compareEvaluations } from "./comparison";
import { type JobProgress, parseJobLog } from "./job-log";
import { describeReceipt, type RunReceipt } from "./receipt";
import { isActive, type RunReport, type RunState } from "./run-report";

export interface Run {
  id: string;
  receipt: RunReceipt;
  log: string;
}

export const stateOf = ({ status }: RunReceipt): RunState => status?.state ?? "PENDING";

export function reportRun({ id, receipt, log }: Run): RunReport {
  const progress = parseJobLog(log);
  const state = stateOf(receipt);
  const totalSteps = progress.totalSteps ?? receipt.settings.steps;
  const comparisons = compareEvaluations(progress.evaluations);
  const notes = [...progress.warnings];
  if (state === "PENDING" && receipt.status) {
    notes.push("Ray is preparing the job, or another job holds the GPU. Ray gives up after 15 minutes.");
  }
  if (state === "SUCCEEDED" && !comparisons.some(({ after }) => after)) {
    notes.push("Nothing was evaluated, so this run cannot show whether the model got better.");
  }
  return {
    id,
    baseModel: receipt.settings.baseModel,
    sentAt: receipt.sentAt,
    state,
    status: statusInWords(receipt, progress, totalSteps),
    done: isActive(state) && progress.step !== undefined ? progress.step / totalSteps : undefined,
    problem: state === "FAILED" || state === "LOST" ? (progress.problem ?? receipt.status?.message) : undefined,
    notes,
    comparisons,
    rewards: progress.rewards,
    totalSteps,
    // Guessing says nothing of blended questions that have no options.
    chance: receipt.blend ? undefined : receipt.chance,
    modelFolder: progress.modelFolder,
    receipt: describeReceipt(receipt),
  };
}

function statusInWords(receipt: RunReceipt, { step }: JobProgress, totalSteps: number): string {
  const at = step === undefined ? "" : ` at step ${step} of ${totalSteps}`;
  switch (stateOf(receipt)) {
    case "PENDING":
      return receipt.status ? "Waiting to start" : receipt.confirmed ? "Sent" : "Not confirmed";
    case "RUNNING":
      return step === undefined ? "Starting" : step < totalSteps ? `Step ${step} of ${totalSteps}` : "Finishing";
    case "SUCCEEDED":
      return "Finished";
    case "FAILED":
      return `Failed${at}`;
    case "STOPPED":
      return `Stopped${at}`;
    case "LOST":
      return receipt.confirmed ? "Unknown to the cluster" : "Not started";
  }
}
