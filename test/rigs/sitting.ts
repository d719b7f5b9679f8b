import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { readJsonLines } from "../support/files";
import { type ModelServer, type ModelServerOptions, startModelServer } from "../support/model-server";
import { scriptedAuthor } from "../support/samples";
import { type Editor, startEditor } from "./editor";
import { scratchFolder } from "./process";
import { Workbench } from "./workbench";

export const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 30_000 });

export const THEMES = {
  dark: "Default Dark Modern",
  light: "Default Light Modern",
  "high-contrast": "Default High Contrast",
  "high-contrast-light": "Default High Contrast Light",
};
export type Theme = keyof typeof THEMES;

interface Options extends Partial<ModelServerOptions> {
  /** Fills the workspace, and may return more settings. */
  prepare(folder: string): object | void | Promise<object | void>;
}

/** One editor for all of a file's tests, which run in order: each goes on from where the last one left it. */
export function useSitting({ prepare, ...server }: Options) {
  const folder = scratchFolder("workspace");
  const dataset = join(folder, "tasks.goose.jsonl");
  const sitting = { folder, dataset, rows: () => readJsonLines(dataset), policyViolations: [] as string[] };
  const live = {} as { model: ModelServer; editor: Editor; ui: Workbench };

  let settings: object;

  /** Returns once the open webview has taken the theme on. */
  async function setTheme(theme: Theme): Promise<void> {
    live.editor.configure({ ...settings, "workbench.colorTheme": THEMES[theme] });
    await live.ui.panel.locator(`body[data-vscode-theme-kind="vscode-${theme}"]`).waitFor();
  }

  beforeAll(async () => {
    live.model = await startModelServer({ reply: scriptedAuthor(), ...server });
    settings = { "goldenGoose.server.url": live.model.url, ...(await prepare(folder)) };
    live.editor = await startEditor({ settings });
    live.editor.page.on("console", (message) => {
      const isOurs = /(task|run)\.(js|css)|webview/.test(message.location().url);
      if (isOurs && /Content Security Policy/.test(message.text())) sitting.policyViolations.push(message.text());
    });
    await live.editor.open({ folder });
    live.ui = new Workbench(live.editor.page);
  });
  afterEach(({ task }) => live.ui.screenshotIfFailed(task));
  afterAll(async () => {
    await Promise.all([live.editor?.stop(), live.model?.close()]);
    rmSync(folder, { recursive: true });
  });
  return Object.assign(live, sitting, { setTheme });
}
