import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { GooseError } from "../../core/errors";
import { assertSaved } from "../datasets";
import { runCommand } from "../errors";
import type { Services } from "../services";

/**
 * The dataset that a command was run on, once it is saved and has something in it. `retry` labels the button that
 * saves it and runs `command` again.
 */
export async function datasetWithTasks(
  services: Services,
  target: unknown,
  command: string,
  retry = "Save and Continue",
): Promise<Dataset | undefined> {
  const dataset = await services.datasets.named(target);
  if (!dataset) return undefined;
  assertSaved(dataset, runCommand(retry, `goldenGoose.${command}`, vscode.Uri.file(dataset.path)));
  if ((await dataset.index()).lineCount === 0) throw new GooseError("The dataset has no tasks yet. Accept some first.");
  return dataset;
}
