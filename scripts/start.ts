// `npm start`: makes tasks from the samples with the built-in model, shows one, and opens the editor.
import { spawnSync } from "node:child_process";
import { cp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { readRows } from "../src/core/dataset/rows";
import { CATALOGUE } from "../src/core/models/built-in/catalogue";
import type { Task } from "../src/core/task/row";
import { studentPrompt } from "../src/core/task/student-prompt";

const FOLDER = "try-it";
const DATASET = join(FOLDER, "tasks.goose.jsonl");
const SAMPLE = join(FOLDER, "legal-argument.md");
const EDITORS = ["code", "code-insiders", "codium"];

async function firstTask(): Promise<Task | undefined> {
  for await (const { task } of readRows(DATASET)) if (task) return task;
  return undefined;
}

/** In a window of its own that loads the extension from here, so nothing is installed in the user's profile. */
function openEditor(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, CI } = process.env;
  if (CI || (process.platform === "linux" && !DISPLAY && !WAYLAND_DISPLAY)) return false;
  // On Windows the editor's command is a batch file, which only a shell runs.
  const shell = process.platform === "win32";
  const args = [`--extensionDevelopmentPath=${resolve(".")}`, FOLDER, SAMPLE].map((arg) => (shell ? `"${arg}"` : arg));
  return EDITORS.some((editor) => spawnSync(editor, args, { shell, stdio: "ignore" }).status === 0);
}

async function main(): Promise<number> {
  await cp(join("media", "samples"), FOLDER, { recursive: true, force: false });
  const generate = ["generate", SAMPLE, "--dataset", DATASET, "--accept", ...process.argv.slice(2)];
  console.log(`\n$ golden-goose ${generate.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, [join("dist", "cli.js"), ...generate], { stdio: "inherit" });
  const task = status === 1 ? undefined : await firstTask().catch(() => undefined);
  if (!task) {
    console.error("\nNo task was made. The lines above say why.");
    return 1;
  }
  console.log(`\nThe first task of ${DATASET}, written by ${task.model}, as a student gets it:\n`);
  console.log(`${studentPrompt(task)}\n\nThe answer is ${task.answer}.\n`);
  const offer = CATALOGUE.slice(1).find(({ id }) => id === task.model);
  if (offer) console.log(`${offer.title} is not the strongest model. ${offer.merit}.\n`);
  console.log(
    openEditor()
      ? "The editor is opening. Put the cursor in a passage, and run Golden Goose: Propose Task from Selection."
      : "No editor could be opened here. To add the extension to VS Code, run `npm run package` and install the .vsix file.",
  );
  return 0;
}

void main().then((code) => (process.exitCode = code));
