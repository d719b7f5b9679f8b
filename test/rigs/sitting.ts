import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { readJsonLines } from "../support/files";
import { type ModelServer, type ModelServerOptions, startModelServer } from "../support/model-server";
import { type Editor, startEditor } from "./editor";
import { scratchFolder } from "./process";
import { Workbench } from "./workbench";

export const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 30_000 });

interface Options extends ModelServerOptions {
  /** Fills the workspace, and may return more settings. */
  prepare(folder: string): object | void | Promise<object | void>;
}

/** One editor for all of a file's tests, which run in order: each goes on from where the last one left it. */
export function useSitting({ prepare, ...server }: Options) {
  const folder = scratchFolder("workspace");
  const dataset = join(folder, "tasks.goose.jsonl");
  const sitting = { folder, dataset, rows: () => readJsonLines(dataset), policyViolations: [] as string[] };
  const live = {} as { model: ModelServer; editor: Editor; ui: Workbench };

  beforeAll(async () => {
    live.model = await startModelServer(server);
    live.editor = await startEditor({
      settings: { "goldenGoose.server.url": live.model.url, ...(await prepare(folder)) },
    });
    live.editor.page.on("console", (message) => {
      const isOurs = /task\.(js|css)|webview/.test(message.location().url);
      if (isOurs && /Content Security Policy/.test(message.text())) sitting.policyViolations.push(message.text());
    });
    await live.editor.open({ folder });
    live.ui = new Workbench(live.editor.page);
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await live.ui.screenshot(`failed ${task.name.replace(/\W+/g, " ")}`);
  });
  afterAll(async () => {
    await Promise.all([live.editor?.stop(), live.model?.close()]);
    rmSync(folder, { recursive: true });
  });
  return Object.assign(live, sitting);
}
