import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import * as vscode from "vscode";
import { makeReport } from "../../core/workflows/report";
import { tell } from "../errors";
import { withCancellableProgress } from "../progress";
import type { Services } from "../services";
import { datasetWithTasks } from "./dataset-with-tasks";

const PREVIEW = "goldenGoose.previewTask";

/** In a webview, or with `file` as a page of its own. */
export async function reportCommand(services: Services, target: unknown, as: "view" | "file"): Promise<void> {
  const dataset = await datasetWithTasks(services, target, as === "view" ? "report" : "saveReport");
  if (!dataset) return;
  const defaultUri = vscode.Uri.file(dataset.path.replace(/\.\w+$/, ".report.html"));
  const file =
    as === "file" ? await vscode.window.showSaveDialog({ defaultUri, filters: { HTML: ["html"] } }) : undefined;
  if (as === "file" && !file) return;

  const linkTo = ({ line }: { line: number }): string =>
    `command:${PREVIEW}?${encodeURIComponent(JSON.stringify([dataset.path, line]))}`;
  const controller = new AbortController();
  const page = await withCancellableProgress("Checking the dataset", controller, () =>
    makeReport(dataset, { linkTo: file ? undefined : linkTo, signal: controller.signal }),
  );
  if (!page) return;
  if (file) return writeFile(file.fsPath, page).then(() => tell(`The report is in ${file.fsPath}.`));
  const options = {
    enableCommandUris: [PREVIEW],
    enableFindWidget: true,
    retainContextWhenHidden: true,
    localResourceRoots: [],
  };
  vscode.window.createWebviewPanel(
    "goldenGoose.report",
    `Report: ${basename(dataset.path)}`,
    vscode.ViewColumn.One,
    options,
  ).webview.html = page;
}
