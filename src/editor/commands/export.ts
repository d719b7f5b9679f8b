import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { assertReplaceable, CARD_FILE, ForeignFilesError } from "../../core/dataset/export/folder";
import { EXPORT_FORMATS, type ExportFormat, FORMAT_NAMES } from "../../core/dataset/export/formats";
import { describeExport, type Export, exportTo } from "../../core/workflows/export";
import { withoutLinks } from "../errors";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { setting } from "../settings";
import { datasetWithTasks } from "./dataset-with-tasks";

const PURPOSES: Record<ExportFormat, string> = {
  "goose-reason": "Question, options and answer, for any tool",
  trl: "Prompts for Hugging Face's GRPOTrainer",
  verl: "Prompts and rule rewards for verl",
  "nemo-gym": "For NVIDIA's NeMo Gym and NeMo RL",
};
const OPEN_CARD = "Open Dataset Card";

/** `target` is the dataset's file when the command comes from a menu. */
export async function exportDataset(services: Services, target: unknown): Promise<void> {
  const dataset = await datasetWithTasks(services, target, "export", "Save and Export");
  if (!dataset) return;
  const format = await askFormat();
  const folder = format && (await askFolder(dataset, format));
  if (!format || !folder || !(await mayWriteTo(folder, dataset))) return;

  const controller = new AbortController();
  const result = await withCancellableProgress("Exporting the dataset", controller, (onProgress) =>
    exportTo(dataset, {
      format,
      folder,
      overwrite: true,
      student: setting("trainer.baseModel") || undefined,
      trainerFolder: services.context.asAbsolutePath("trainer"),
      signal: controller.signal,
      onProgress,
    }),
  );
  if (result) void announce(result, services.log);
}

async function askFormat(): Promise<ExportFormat | undefined> {
  const items = EXPORT_FORMATS.map((format) => ({
    label: FORMAT_NAMES[format],
    description: PURPOSES[format],
    format,
  }));
  return (await vscode.window.showQuickPick(items, { title: "Export Dataset", placeHolder: "In which format?" }))
    ?.format;
}

async function askFolder(dataset: Dataset, format: ExportFormat): Promise<string | undefined> {
  const name = `${basename(dataset.path).replace(/(?:\.goose)?\.jsonl$/i, "")}-${format}`;
  const beside = { label: name, description: "Beside the dataset. An earlier export there is replaced." };
  const choice = await vscode.window.showQuickPick([beside, { label: "Another folder…" }], {
    title: "Export Dataset",
    placeHolder: "To which folder?",
  });
  if (!choice) return undefined;
  if (choice === beside) return join(dirname(dataset.path), name);
  const chosen = await vscode.window.showOpenDialog({
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: vscode.Uri.file(dirname(dataset.path)),
    openLabel: "Export Here",
  });
  return chosen?.[0]?.fsPath;
}

async function mayWriteTo(folder: string, dataset: Dataset): Promise<boolean> {
  try {
    await assertReplaceable(folder, dataset.path);
    return true;
  } catch (error) {
    if (!(error instanceof ForeignFilesError)) throw error;
    const options = { modal: true, detail: error.message };
    return (await vscode.window.showWarningMessage("Replace these files?", options, "Replace")) !== undefined;
  }
}

async function announce(result: Export, log: vscode.LogOutputChannel): Promise<void> {
  const [headline, ...details] = describeExport(result);
  log.info([headline, ...details].join("\n"));
  const { secrets, warnings, leftOut } = result.set;
  // A notification that fades would let a secret or a missing split pass unseen.
  const needsAttention = secrets.length + warnings.length + leftOut.length > 0;
  const show = secrets.length > 0 ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const choice = await (needsAttention
    ? show(headline, { modal: true, detail: details.join("\n\n") }, OPEN_CARD)
    : show(withoutLinks([headline, ...details].join(" ")), OPEN_CARD));
  if (choice) await vscode.window.showTextDocument(vscode.Uri.file(join(result.folder, CARD_FILE)));
}
