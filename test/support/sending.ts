import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { numberedTask } from "./drafts";
import { temporaryFolder } from "./files";
import { type RayServerOptions, startRayServer } from "./ray-server";

/** A dataset of these lines, a scripted cluster, and the arguments that send one to the other. */
export async function setUpSend(
  lines = [1, 2].map((number) => JSON.stringify(numberedTask(number))),
  options?: RayServerOptions,
) {
  const ray = await startRayServer(options);
  onTestFinished(() => ray.close());
  const folder = temporaryFolder();
  function write(name: string, content: string): string {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  }
  const dataset = write("tasks.goose.jsonl", lines.join("\n"));
  const args = ["send", dataset, "--trainer", ray.url, "--base-model", "org/student", "--steps", 3];
  return { ray, folder, dataset, args, write };
}
