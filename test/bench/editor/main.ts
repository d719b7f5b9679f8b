import { subscribe } from "node:diagnostics_channel";
import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Dataset } from "../../../src/core/dataset/dataset";
import { type Editor, startEditor } from "../../rigs/editor";
import { Workbench } from "../../rigs/workbench";
import { startModelServer } from "../../support/model-server";
import { DOCUMENTS, sampleText, SCRIPTS, scriptedAuthor } from "../../support/samples";
import type { BenchOptions, Figure } from "../figure";
import { acceptedTask, generatedSources } from "../large-dataset";
import { now, Stopwatch } from "./stopwatch";

// Prints each figure as a line of JSON.

const { quick, scratch }: BenchOptions = JSON.parse(process.argv[2]);
const WINDOWS = quick ? 2 : 5;
const DECISIONS = quick ? 15 : 60;
const TASKS = 1000;
const DRAFTS = 300;
const DRAFTS_PER_SOURCE = 15;
/** A reply then takes about a second, as from a fast server. */
const CHUNK_DELAY_MS = 12;
/** A person reads before the next key. */
const READING_MS = 700;
const SETTLING_MS = 3000;

function print(what: string, samples: number[], target: Partial<Figure> = {}): void {
  const sorted = samples.toSorted((a, b) => a - b);
  const value = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  if (samples.some(Number.isNaN)) throw new Error(`Something was never seen to happen for "${what}".`);
  const detail = `median of ${sorted.length}, from ${Math.round(sorted[0])} to ${Math.round(sorted.at(-1)!)}`;
  console.log(JSON.stringify({ what, value, unit: "ms", detail, ...target } satisfies Figure));
}

/** A dataset with accepted tasks, drafts that await review, and the documents that both came from. */
async function fillWorkspace(): Promise<string> {
  cpSync(DOCUMENTS, scratch, { recursive: true });
  const dataset = new Dataset(join(scratch, "tasks.goose.jsonl"));
  let [tasksLeft, draftsLeft] = [TASKS, DRAFTS];
  for (const { path, text, drafts } of generatedSources()) {
    if (tasksLeft + draftsLeft === 0) break;
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    writeFileSync(join(scratch, path), text);
    const waiting = drafts.splice(0, Math.min(draftsLeft, DRAFTS_PER_SOURCE));
    const accepted = drafts.slice(0, tasksLeft);
    for (const draft of waiting) await dataset.drafts.set(draft.id, draft);
    appendFileSync(dataset.path, accepted.map((draft) => `${JSON.stringify(acceptedTask(draft))}\n`).join(""));
    [tasksLeft, draftsLeft] = [tasksLeft - accepted.length, draftsLeft - waiting.length];
  }
  return dataset.path;
}

/** When each chat request reached the server, and when the last byte of its reply left. */
function recordReplies(): { start: number; end: number }[] {
  const replies: { start: number; end: number }[] = [];
  const started = new WeakMap<object, number>();
  const requestOf = (message: unknown) => (message as { request: IncomingMessage }).request;
  subscribe("http.server.request.start", (message) => started.set(requestOf(message), now()));
  subscribe("http.server.response.finish", (message) => {
    const request = requestOf(message);
    if (request.url?.endsWith("/chat/completions")) replies.push({ start: started.get(request)!, end: now() });
  });
  return replies;
}

/** Loading the code and calling `activate`, as "Show Running Extensions" gives it. */
async function activationTime(ui: Workbench): Promise<number> {
  await ui.page
    .locator(".statusbar-item")
    .filter({ hasText: /\d tasks/ })
    .waitFor();
  await ui.command("Developer: Show Running Extensions");
  const row = ui.page.locator(".runtime-extensions-editor .monaco-list-row").filter({ hasText: "Golden Goose" });
  const text = await row.locator(".activation-time").textContent();
  await ui.command("View: Close All Editors");
  return Number(/(\d+) ?ms/.exec(text!)?.[1]);
}

async function timeProposals(editor: Editor, ui: Workbench, stopwatch: Stopwatch): Promise<void> {
  const replies = recordReplies();
  async function propose(file: string, near: string) {
    await ui.openFile(file);
    await ui.goTo(
      1 +
        sampleText(file)
          .split("\n")
          .findIndex((line) => line.includes(near)),
    );
    await sleep(READING_MS);
    replies.length = 0;
    const { key = NaN, span = NaN, passage = NaN, options = NaN, page = NaN } = await stopwatch.press("Control+Alt+g");
    const modelTime = replies.reduce((sum, { start, end }) => sum + end - start, 0);
    await ui.button("Discard").click();
    return {
      beyond: options - key - modelTime,
      request: replies[0].start - key,
      lead: replies.at(-1)!.end - span,
      passage: passage - key,
      page: page - key,
      modelTime,
    };
  }

  const activations: number[] = [];
  const [first, later]: Awaited<ReturnType<typeof propose>>[][] = [[], []];
  for (let window = 0; window < WINDOWS; window++) {
    await editor.open({ folder: scratch });
    activations.push(await activationTime(ui));
    await sleep(SETTLING_MS);
    first.push(await propose("proof.md", SCRIPTS.proof.from));
    later.push(await propose("opinion.txt", SCRIPTS.opinion.from));
    later.push(await propose("search.py", SCRIPTS.search.from));
    later.push(await propose("proof.md", SCRIPTS.proof.from));
    await ui.command("View: Close All Editors");
  }
  const all = [...first, ...later];
  print("Activation", activations, { atMost: 100 });
  print(
    "The scripted model's own time",
    all.map(({ modelTime }) => modelTime),
  );
  print(
    "Selection to preview beyond that, a window's first",
    first.map(({ beyond }) => beyond),
    { atMost: 150 },
  );
  print(
    "Of that, until the request reaches the server",
    first.map(({ request }) => request),
  );
  print(
    "Selection to preview beyond that, later ones",
    later.map(({ beyond }) => beyond),
    { atMost: 150 },
  );
  print(
    "Key to the passage in a new panel, while the model works",
    first.map(({ passage }) => passage),
  );
  print(
    "Of that, the editor's own time to open a webview",
    first.map(({ page }) => page),
  );
  print(
    "Key to the passage in an open panel, while the model works",
    later.map(({ passage }) => passage),
  );
  const leads = all.map(({ lead }) => lead);
  print("Span highlighted before the reply ends, by", leads, { atLeast: 1 });
  print("The same at worst", [Math.min(...leads)], { atLeast: 1 });
}

async function timeReview(ui: Workbench, stopwatch: Stopwatch, dataset: string): Promise<void> {
  await ui.command("Golden Goose: Review Drafts");
  await ui.panel.locator(".keys").click();
  await sleep(SETTLING_MS);
  const waits = { Accept: [] as number[], Reject: [] as number[], Skip: [] as number[] };
  const idle: number[] = [];
  for (let round = 0; round < DECISIONS / 3; round++) {
    await sleep(READING_MS);
    const unused = await stopwatch.press("x", "frame");
    idle.push(unused.frame! - unused.key!);
    for (const [decision, samples] of Object.entries(waits)) {
      await sleep(READING_MS);
      const { key = NaN, options = NaN } = await stopwatch.press(decision[0].toLowerCase());
      samples.push(options - key);
    }
  }
  // The last decision is saved after its next draft is shown.
  await sleep(READING_MS);
  const rows = readFileSync(dataset, "utf8").trim().split("\n").length;
  if (rows !== TASKS + waits.Accept.length) throw new Error(`The review left ${rows} tasks in the dataset.`);
  for (const [decision, samples] of Object.entries(waits))
    print(`${decision} to the next draft`, samples, { atMost: 50 });
  print("A key that does nothing, to the next frame", idle);
}

async function main(): Promise<void> {
  const dataset = await fillWorkspace();
  const author = scriptedAuthor();
  const model = await startModelServer({
    reply: (request) => ({ content: author(request), chunkDelayMs: CHUNK_DELAY_MS }),
  });
  const editor = await startEditor({ settings: { "goldenGoose.server.url": model.url } });
  const ui = new Workbench(editor.page);
  try {
    const stopwatch = await Stopwatch.on(editor.page);
    await timeProposals(editor, ui, stopwatch);
    await timeReview(ui, stopwatch, dataset);
  } catch (error) {
    await ui.screenshot("failed benchmark");
    throw error;
  } finally {
    await Promise.all([editor.stop(), model.close()]);
  }
}

void main();
