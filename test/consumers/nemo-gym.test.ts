import { join } from "node:path";
import { expect, it } from "vitest";
import { datasetOf, exportedTo, mixedTasks } from "../support/export-tasks";
import { readJsonLines } from "../support/files";
import { pythonResult } from "../support/python";

it("NeMo Gym's mcqa verifier gives 1 for the key and 0 for every other reply", async () => {
  const dataset = datasetOf(mixedTasks(40));
  const filesOf = (folder: string) => ["train.jsonl", "validation.jsonl"].map((name) => join(folder, name));
  const keys = filesOf(await exportedTo(dataset, "goose-reason")).flatMap((file) => readJsonLines(file));
  const files = filesOf(await exportedTo(dataset, "nemo-gym"));
  expect(keys).toHaveLength(40);
  expect(pythonResult("nemo-gym", [join(__dirname, "ask_nemo_gym.py"), ...files])).toEqual(
    keys.map(({ answer }) => ({ [answer]: 1 })),
  );
});
