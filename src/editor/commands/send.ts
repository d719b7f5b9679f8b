import { dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { GooseError } from "../../core/errors";
import { plural } from "../../core/task/text";
import { LAUNCHER, unpackJob } from "../../core/training/job-package";
import { submitShipment } from "../../core/workflows/send";
import { describeShipment, prepareShipment, type Shipment } from "../../core/workflows/shipment";
import { FixableError, openSetting, runCommand, tell } from "../errors";
import { withCancellableProgress } from "../progress";
import { connectTrainer } from "../runs/connect";
import type { Runs } from "../runs/runs";
import { sendOptions } from "../runs/send-options";
import type { Services } from "../services";
import { saveUserSetting, setting } from "../settings";
import { requireTrainerAddress } from "./credentials";
import { datasetWithTasks } from "./dataset-with-tasks";

const CHANGE_SETTINGS = "Change Settings";

/** `target` is the dataset's file when the command comes from a menu. */
export async function sendDataset(services: Services, runs: Runs, target: unknown): Promise<void> {
  const dataset = await datasetWithTasks(services, target, "send", "Save and Send");
  const url = dataset && (await requireTrainerAddress());
  if (!dataset || !url) return;
  const client = await connectTrainer(services, url);
  const shipment = await pack(services, dataset);
  if (!shipment) return;

  const question = `Send ${plural(shipment.tasks.length, "task")} to the trainer?`;
  const detail = describeShipment(shipment, client.address).join("\n\n").replaceAll("\n\n  ", "\n");
  const choice = await vscode.window.showInformationMessage(question, { modal: true, detail }, "Send", CHANGE_SETTINGS);
  if (choice === CHANGE_SETTINGS) await openSetting("trainer").run();
  if (choice !== "Send") return;

  await runs.monitor.remember(dataset);
  const controller = new AbortController();
  const submission = await withCancellableProgress("Sending the dataset", controller, () =>
    submitShipment(shipment, client, controller.signal),
  ).catch((error: unknown) => {
    if (!(error instanceof GooseError)) throw error;
    throw new FixableError(
      error.message,
      runCommand("Try Again", "goldenGoose.send", vscode.Uri.file(dataset.path)),
      openSetting("trainer"),
      runCommand("Set Token", "goldenGoose.setTrainerToken"),
    );
  });
  if (!submission) return;
  if (!submission.isNew) tell("The cluster has this very job already, so no second one was started.");
  await runs.welcome(dataset, submission.id);
}

/** The dry run. */
export async function writeJob(services: Services, target: unknown): Promise<void> {
  const dataset = await datasetWithTasks(services, target, "writeJob", "Save and Write");
  const shipment = dataset && (await pack(services, dataset));
  if (!shipment) return;
  const folder = await vscode.window.showSaveDialog({
    title: "A new folder for the job",
    saveLabel: "Write Job",
    defaultUri: vscode.Uri.file(join(dirname(shipment.dataset.path), "training-job")),
  });
  if (!folder) return;
  await unpackJob(shipment.job, folder.fsPath);
  tell(`Nothing was sent. The job is in ${folder.fsPath}; to run it there: python3 ${LAUNCHER}`);
}

/** Undefined when the user backs out. */
async function pack(services: Services, dataset: Dataset): Promise<Shipment | undefined> {
  const baseModel = setting("trainer.baseModel") || (await askBaseModel());
  if (!baseModel) return undefined;
  const controller = new AbortController();
  const options = { ...sendOptions(dataset, baseModel), signal: controller.signal };
  return withCancellableProgress("Packing the dataset", controller, () =>
    prepareShipment(dataset, options, services.context.asAbsolutePath("trainer")),
  );
}

async function askBaseModel(): Promise<string | undefined> {
  const name = await vscode.window.showInputBox({
    title: "Model to train",
    prompt: "Its name on Hugging Face, or a folder on the cluster.",
    value: "Qwen/Qwen3-0.6B",
    ignoreFocusOut: true,
  });
  if (name?.trim()) await saveUserSetting("trainer.baseModel", name.trim());
  return name?.trim();
}
