import { appendFileSync, copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Dataset } from "../../src/core/dataset/dataset";
import type { ExportFormat } from "../../src/core/dataset/export/formats";
import { shortHash } from "../../src/core/hash";
import { letterOf, type Task } from "../../src/core/task/row";
import { parseTrainingSettings, type TrainingWishes } from "../../src/core/training/settings";
import { exportTo } from "../../src/core/workflows/export";
import { temporaryFolder } from "./files";

const TRAINER_FOLDER = join(__dirname, "..", "..", "trainer");

/** A sentence that no other number gives. */
export const sentence = (number: number): string =>
  `Reading ${number} from gauge ${shortHash(String(number)).slice(0, 6)} rose because the valve upstream had been left open overnight.`;

/** A plain GooseReason row on the sentences from `first`, with a gap after the second. */
export function plainTask(first: number, optionCount = 4): Task {
  const [one, two, three, four] = [0, 1, 2, 3].map((offset) => sentence(first + offset));
  const right = parseInt(shortHash(`answer ${first}`).slice(0, 6), 16) % optionCount;
  return {
    question: `${one} ${two}[MASK]${three} ${four}`,
    options: Array.from(
      { length: optionCount },
      (_, option) => ` So tank ${shortHash(`${first} ${option}`).slice(0, 5)} filled. `,
    ),
    answer: letterOf(right),
  };
}

export const sourcedTask = (number: number, path: string, section?: string): Task => ({
  ...plainTask(10 * number),
  id: `task-${number}`,
  version: 1,
  source: { path, section, start: 1000 * number, end: 1000 * number + 400 },
});

export const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

export function append(dataset: Dataset, rows: readonly (object | string)[]): void {
  appendFileSync(dataset.path, rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`).join(""));
}

export function datasetOf(rows: readonly (object | string)[], folder = temporaryFolder()): Dataset {
  const dataset = new Dataset(join(folder, "tasks.goose.jsonl"));
  append(dataset, rows);
  return dataset;
}

/** Rows that differ as much as sound rows can: in their fields, their ids' types, their scripts and their options. */
export const mixedTasks = (count: number): object[] =>
  range(0, count).map((number) => {
    const plain = plainTask(10 * number, number < count / 2 ? 2 : 9);
    const sourced = sourcedTask(number, `notes/part-${number % 7}.md`);
    return [
      plain,
      { ...plain, id: number, source: "a name", extra: { nested: [number] } },
      { ...sourced, domain: "law", source: { ...sourced.source, licence: "CC-BY-4.0", credit: "A. Author" } },
      { ...plain, question: `水位が上がった。\\(\\frac{a}{b}\\) "🪿"\u2028${plain.question}` },
    ][number % 4]!;
  });

/** The folder of a new export. */
export async function exportedTo(dataset: Dataset, format: ExportFormat, folder = temporaryFolder()): Promise<string> {
  return (await exportTo(dataset, { format, folder, trainerFolder: TRAINER_FOLDER })).folder;
}

/** A folder as the verl recipe finds it on the cluster. */
export async function verlJob(rows: readonly object[], wishes: TrainingWishes = {}): Promise<string> {
  const folder = await exportedTo(datasetOf(rows), "verl");
  for (const name of readdirSync(TRAINER_FOLDER).filter((name) => /\.(py|txt)$/.test(name))) {
    copyFileSync(join(TRAINER_FOLDER, name), join(folder, name));
  }
  const settings = parseTrainingSettings({
    recipe: "verl",
    baseModel: "HuggingFaceTB/SmolLM2-135M-Instruct",
    ...wishes,
  });
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  return folder;
}
