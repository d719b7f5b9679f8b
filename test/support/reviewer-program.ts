// A program that accepts, edits and removes tasks as a person does in the panel, and prints what it has been told.
import { readFileSync, writeSync } from "node:fs";
import { Dataset } from "../../src/core/dataset/dataset";
import { messageOf } from "../../src/core/errors";
import { type Draft, toTask } from "../../src/core/task/draft";
import { accept, reject, reopen } from "../../src/core/workflows/review";

/** Steps look like "accept:one", and the draft in the file is the pattern for every task. */
const [path = "", patternFile = "", ...steps] = process.argv.slice(2);
const pattern: Draft = JSON.parse(readFileSync(patternFile, "utf8"));
const dataset = new Dataset(path);

async function take(step: string): Promise<void> {
  const [action, id = ""] = step.split(":");
  const draft = { ...pattern, id, context: `Case ${id}` };
  if (action === "accept") {
    await dataset.drafts.set(id, draft);
    writeSync(1, `draft:${id}\n`);
    await accept(dataset, draft, "rule");
  }
  if (action === "edit") await accept(dataset, { ...reopen(toTask(draft)), dismissed: ["secret"] }, "person");
  if (action === "remove") await reject(dataset, reopen(toTask(draft)));
  writeSync(1, `${step}\n`);
}

void (async () => {
  for (const step of steps) await take(step);
})().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
