import { join } from "node:path";
import { expect, it } from "vitest";
import { EXPORT_FORMATS } from "../../src/core/dataset/export/formats";
import { datasetOf, exportedTo, mixedTasks } from "../support/export-tasks";
import { readJsonLines } from "../support/files";
import { pythonResult } from "../support/python";

// By the card, and by the files alone. Small chunks make the loader guess the columns from a few rows, as in a large file.
const LOAD = `
import json, sys
from datasets import load_dataset

def loaded(folder):
    by_card = load_dataset(folder)
    by_files = load_dataset("json", data_files={split: f"{folder}/{split}.jsonl" for split in by_card}, chunksize=8192)
    return [{split: rows.to_list() for split, rows in splits.items()} for splits in (by_card, by_files)]

print(json.dumps([loaded(folder) for folder in sys.argv[1:]]))
`;

it("writes what `datasets` loads unchanged, in every format, with a validation split and without", async () => {
  const folders: string[] = [];
  for (const count of [60, 3]) {
    for (const format of EXPORT_FORMATS) folders.push(await exportedTo(datasetOf(mixedTasks(count)), format));
  }
  const written = folders.map((folder) => {
    const [train, validation] = ["train", "validation"].map((split) => readJsonLines(join(folder, `${split}.jsonl`)));
    return validation!.length > 0 ? { train, validation } : { train };
  });
  expect(written.filter((splits) => splits.validation)).toHaveLength(EXPORT_FORMATS.length);
  expect(pythonResult("trainer", ["-c", LOAD, ...folders])).toEqual(written.map((splits) => [splits, splits]));
});

it("writes a reward function that stands alone, and pays for the key only", async () => {
  const program = `
import json
from reward import compute_score
keys = [json.loads(line)["reward_model"]["ground_truth"] for line in open("train.jsonl", encoding="utf-8")]
paid = [[letter for letter in "ABCDEFGHI" if compute_score("", "\\\\boxed{%s}" % letter, key)] for key in keys]
print(json.dumps([keys, paid]))
`;
  const folder = await exportedTo(datasetOf(mixedTasks(8)), "verl");
  const [keys, paid] = pythonResult<[string[], string[][]]>("trainer", ["-S", "-c", program], folder);
  expect(keys).toHaveLength(8);
  expect(paid).toEqual(keys.map((key) => [key]));
});
