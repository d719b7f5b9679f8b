import * as vscode from "vscode";
import { GooseError } from "../../core/errors";
import { plural } from "../../core/task/text";
import { followJob } from "../../core/training/follow";
import { parseJobLog } from "../../core/training/job-log";
import { RayClient } from "../../core/training/ray-client";
import { describeShipment, prepareShipment, submitShipment } from "../../core/workflows/send";
import { assertSaved } from "../datasets";
import { FixableError, openSetting, runCommand, withoutLinks } from "../errors";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { saveUserSetting, setting } from "../settings";
import { requireAddress } from "./set-up";

/** `target` is the dataset's file when the command comes from a menu. */
export async function sendDataset(services: Services, target: unknown): Promise<void> {
  const dataset =
    target instanceof vscode.Uri
      ? services.datasets.at(target.fsPath)
      : await services.datasets.pick(vscode.window.activeTextEditor?.document.uri);
  if (!dataset) return;
  const again = runCommand("Save and Send", "goldenGoose.send", vscode.Uri.file(dataset.path));
  assertSaved(dataset, again);
  if ((await dataset.index()).lineCount === 0) throw new GooseError("The dataset has no tasks yet. Accept some first.");

  const url = await requireAddress("trainer.url");
  const baseModel = url && (setting("trainer.baseModel") || (await askBaseModel()));
  if (!url || !baseModel) return;
  const client = new RayClient(url, await services.secret("trainer", url));
  const shipment = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Packing the dataset" },
    () =>
      prepareShipment(
        dataset,
        { baseModel, steps: setting("trainer.steps") },
        services.context.asAbsolutePath("trainer"),
      ),
  );
  const question = `Send ${plural(shipment.job.taskCount, "task")} to the trainer?`;
  const detail = describeShipment(shipment, client.address).join("\n\n");
  if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, "Send"))) return;

  const controller = new AbortController();
  const id = await withCancellableProgress("Sending the dataset", controller, () =>
    submitShipment(shipment, client, controller.signal),
  ).catch((error: unknown) => {
    if (!(error instanceof GooseError)) throw error;
    throw new FixableError(
      error.message,
      openSetting("trainer.url"),
      runCommand("Set Token", "goldenGoose.setTrainerToken"),
    );
  });
  if (id) await watch(services, client, id);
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

async function watch(services: Services, client: RayClient, id: string): Promise<void> {
  const channel = services.trainingLog;
  channel.appendLine(`Submitted ${id} to ${client.address}`);
  channel.show(true);
  let log = "";
  const options = { location: vscode.ProgressLocation.Window, title: "Training" };
  const status = await vscode.window.withProgress(options, (progress) =>
    followJob(client, id, {
      signal: services.lifetime.signal,
      onStatus({ state }) {
        channel.appendLine(`Status: ${state}`);
        progress.report({ message: state.toLowerCase() });
      },
      onLog(text) {
        channel.append(text);
        const { step, totalSteps } = parseJobLog((log += text));
        if (step && totalSteps) progress.report({ message: `step ${step} of ${totalSteps}` });
      },
    }),
  );
  const { modelFolder, problem } = parseJobLog(log);
  if (status.state !== "SUCCEEDED") {
    const showLog = { label: "Show Log", run: () => Promise.resolve(channel.show()) };
    throw new FixableError(`Training ${status.state.toLowerCase()}. ${problem ?? status.message ?? ""}`, showLog);
  }
  const where = modelFolder ? ` The model is in ${modelFolder} on the cluster.` : "";
  void vscode.window.showInformationMessage(withoutLinks(`Training succeeded.${where}`));
}
