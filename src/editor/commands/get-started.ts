import { cp } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { Services } from "../services";

/** `line` holds the passage to try first, and counts from 1. */
const SAMPLES = [
  { label: "A legal argument", description: "damages for late delivery", file: "legal-argument.md", line: 3 },
  { label: "A proof", description: "infinitely many primes of the form 4k + 3", file: "proof.md", line: 5 },
  { label: "A physics derivation", description: "escape speed", file: "physics-derivation.md", line: 3 },
  { label: "A vulnerability analysis", description: "path traversal", file: "vulnerability-analysis.md", line: 3 },
  { label: "An algorithm", description: "binary search", file: "algorithm.md", line: 17 },
];

export async function openWalkthrough({ context }: Services): Promise<void> {
  const walkthrough = `${context.extension.id}#start`;
  // The editor loads walkthroughs a moment after it is first asked about one, and would show its own page instead.
  // Resetting the first step fails until then.
  const isKnown = (): Thenable<boolean> =>
    vscode.commands.executeCommand("welcome.markStepIncomplete", `${walkthrough}#sample`).then(
      () => true,
      () => false,
    );
  for (let tries = 0; tries < 60 && !(await isKnown()); tries++) await sleep(100);
  // The walkthrough, the sample and the task need the width.
  await vscode.commands.executeCommand("workbench.action.closeSidebar");
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthrough);
}

/** Opens a copy of a sample document, with the cursor in a passage. Its tasks go to the practice dataset. */
export async function openSample({ context, datasets }: Services): Promise<void> {
  const sample = await vscode.window.showQuickPick(SAMPLES, { title: "Open a sample" });
  if (!sample) return;
  // A copy that the user has edited stays as it is.
  await cp(context.asAbsolutePath("media/samples"), datasets.practiceFolder, { recursive: true, force: false });
  const start = new vscode.Position(sample.line - 1, 0);
  await vscode.window.showTextDocument(vscode.Uri.file(join(datasets.practiceFolder, sample.file)), {
    viewColumn:
      vscode.window.visibleTextEditors.find((editor) => editor.viewColumn)?.viewColumn ?? vscode.ViewColumn.Beside,
    selection: new vscode.Range(start, start),
    preview: false,
  });
}
