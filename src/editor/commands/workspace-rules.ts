import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { RULES_FILE } from "../../core/dataset/workspace-rules";
import { codeOf } from "../../core/errors";
import { refreshCredit } from "../../core/workflows/bulk-review";
import { assertSaved, homeFolderOf } from "../datasets";
import { runCommand, tell } from "../errors";
import { SourceNode } from "../review/tasks-view";
import type { Services } from "../services";

const TEMPLATE = `{
  // Names that must never be sent or stored, and what stands in for each, as "Acme Corp": "the Company".
  // This file holds the real names, so share it no further than the documents.
  "replacements": {},
  // Licence and credit by file, folder or glob, as "books/physics.pdf": { "licence": "CC BY 4.0", "credit": "OpenStax" }.
  "sources": {}
}
`;

/** At the top of the dataset's workspace folder, where it covers every document too. */
async function rulesFileOf(dataset: Dataset): Promise<string> {
  const path = join(homeFolderOf(dataset), RULES_FILE);
  await writeFile(path, TEMPLATE, { flag: "wx" }).catch((error: unknown) => {
    if (codeOf(error) !== "EEXIST") throw error;
  });
  return path;
}

export async function editReplacements(services: Services): Promise<void> {
  const dataset = await services.datasets.named(undefined);
  if (dataset) await vscode.window.showTextDocument(vscode.Uri.file(await rulesFileOf(dataset)));
}

export async function setLicence(services: Services, target: unknown): Promise<void> {
  if (!(target instanceof SourceNode)) return;
  const { dataset, source } = target;
  assertSaved(dataset, runCommand("Save and Continue", "goldenGoose.setLicence", target));
  const known = dataset.rulesOfSource(source).credit;
  const ask = (title: string, value: string | undefined, placeHolder: string): Thenable<string | undefined> =>
    vscode.window.showInputBox({
      title,
      prompt: `For every task from ${source}`,
      value,
      placeHolder,
      ignoreFocusOut: true,
    });
  const licence = await ask("Licence", known.licence, "CC BY 4.0");
  const credit = licence === undefined ? undefined : await ask("Credit", known.credit, "The author and the title");
  if (credit === undefined) return;

  const path = await rulesFileOf(dataset);
  const text = await readFile(path, "utf8");
  const key = relative(dirname(path), dataset.documentPath(source)).split(sep).join("/");
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  await writeFile(path, applyEdits(text, modify(text, ["sources", key], { licence, credit }, { formattingOptions })));
  await refreshCredit(dataset, source);
  services.datasets.changed();
  tell(`The licence and credit of ${source} are saved in ${RULES_FILE}, and in its tasks.`);
}
