import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { originalPassage, rightOption } from "../../src/core/task/question";
import { type Editor, startEditor } from "../rigs/editor";
import { scratchFolder } from "../rigs/process";
import { Workbench } from "../rigs/workbench";
import { readJsonLines } from "../support/files";
import { type ModelServer, type RecordedRequest, type Reply, startModelServer } from "../support/model-server";
import { type RayServer, startRayServer } from "../support/ray-server";
import { balancedReply, DOCUMENTS, promptOf, SCRIPTS, scriptedAuthor } from "../support/samples";

// One user's sitting, in order: each test goes on from where the last one left the editor.

const API_KEY = "sk-never-to-be-written-down";
const folder = scratchFolder("workspace");
const rows = () => readJsonLines(join(folder, "tasks.goose.jsonl"));
const author = scriptedAuthor();
const policyViolations: string[] = [];
let reply: (request: RecordedRequest) => Reply = author;
let model: ModelServer;
let ray: RayServer;
let editor: Editor;
let ui: Workbench;

beforeAll(async () => {
  cpSync(DOCUMENTS, folder, { recursive: true });
  model = await startModelServer({ apiKey: API_KEY, reply: (request) => reply(request) });
  ray = await startRayServer();
  editor = await startEditor({
    settings: {
      "goldenGoose.server.url": model.url,
      "goldenGoose.trainer.url": ray.url,
      "goldenGoose.trainer.baseModel": "org/student",
    },
  });
  editor.page.on("console", (message) => {
    if (/Content Security Policy/.test(message.text()) && /task\.(js|css)|webview/.test(message.location().url))
      policyViolations.push(message.text());
  });
  await editor.open({ folder });
  ui = new Workbench(editor.page);
});

afterEach(async ({ task }) => {
  reply = author;
  if (task.result?.state === "fail") await ui.screenshot(`failed ${task.name}`);
});

afterAll(async () => {
  await Promise.all([editor?.stop(), model?.close(), ray?.close()]);
  rmSync(folder, { recursive: true });
});

const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 30_000 });

/** How many boxes of this theme colour the editor draws. */
function highlighted(colour: string): Promise<number> {
  return editor.page.evaluate((name) => {
    const probe = document.querySelector(".monaco-editor")!.appendChild(document.createElement("i"));
    probe.style.backgroundColor = `var(--vscode-goldenGoose-${name})`;
    const wanted = getComputedStyle(probe).backgroundColor;
    probe.remove();
    return [...document.querySelectorAll(".view-overlays .cdr")].filter(
      (box) => getComputedStyle(box).backgroundColor === wanted,
    ).length;
  }, colour);
}

test("a missing key is named, and its button stores one", async () => {
  await ui.openFile("proof.md");
  await ui.selectLines(5, 15);
  await ui.command("Golden Goose: Propose Task from Selection");
  await ui.button("Set API Key").click();
  await editor.page.locator(".quick-input-box input[type=password]").fill(API_KEY);
  await editor.page.keyboard.press("Enter");
  await eventually(() => ui.panel.locator(".notice").count()).toBe(0);
});

test("the span is highlighted before the reply ends, and the request can be cancelled", async () => {
  reply = (request) => ({ content: author(request).slice(0, 100), hang: true });
  await eventually(() => highlighted("passageBackground")).toBeGreaterThan(0);
  await ui.button("Propose").click();
  await eventually(() => highlighted("spanBackground")).toBeGreaterThan(0);
  await eventually(() => highlighted("pivotBackground")).toBeGreaterThan(0);
  await ui.screenshot("proposing");
  await ui.button("Cancel").click();
  await ui.panel.getByText("Cancelled.").waitFor();
  await eventually(() => model.active()).toBe(0);
  await eventually(() => highlighted("spanBackground")).toBe(0);
});

test("a proposal is previewed with its maths rendered, and an edited phrase recomposes the options", async () => {
  await ui.button("Propose").click();
  await ui.panel.locator(".pivot").first().waitFor();
  expect(await ui.panel.locator(".passage .katex").count()).toBeGreaterThan(3);
  expect(await ui.panel.locator(".row.wrong").count()).toBe(4);

  await ui.panel.locator(".row.wrong .editable").first().click();
  await ui.fillField("$p$ must be prime");
  await ui.panel.locator("summary").click();
  await eventually(() => ui.panel.locator(".options > li").filter({ hasText: "must be prime" }).count()).toBe(3);
});

test("a draft survives closing the panel and reloading the window", async () => {
  await ui.command("View: Close Editor");
  await eventually(() => editor.page.locator("iframe.webview").count()).toBe(0);
  await editor.page.locator(".statusbar-item").filter({ hasText: "1 draft" }).click();
  await editor.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: "The square of an odd" }).click();
  await ui.panel.getByText("must be prime").waitFor();

  await Promise.all([editor.page.waitForEvent("load"), ui.command("Developer: Reload Window")]);
  await ui.panel.getByText("must be prime").waitFor();
  await eventually(() => highlighted("pivotBackground")).toBeGreaterThan(0);
});

test("the question can be tried with the answer hidden", async () => {
  await ui.button("Try it").click();
  await eventually(() => ui.panel.locator(".pick").count()).toBe(9);
  expect(await ui.panel.locator(".right").count()).toBe(0);
  await ui.panel.locator(".pick").filter({ hasText: "must be prime" }).first().click();
  expect(await ui.panel.locator(".verdict").textContent()).toMatch(/^Not [A-I]: the answer is [A-I]\.$/);
  await ui.screenshot("try-it");
  await editor.page.keyboard.press("p");
  expect(await ui.panel.locator(".prompt").textContent()).toMatch(
    /^Below is a mathematical argument[^]+\\boxed\{\}\.$/,
  );
  await editor.page.keyboard.press("Escape");
});

test("Accept writes the row, and Undo takes it back", async () => {
  await ui.button("Accept").click();
  await ui.panel.getByText("tasks.goose.jsonl has 1 task.").waitFor();
  const [row] = rows();
  expect(row).toMatchObject({ version: 1, domain: "maths", model: "scripted", accepted: { by: "person" } });
  expect(row.source).toMatchObject({ path: "proof.md", line: 5, section: "The square root of two" });
  expect(originalPassage(row)!.passage).toContain("the integers $p$ and $q$ have no common factor");

  await editor.page.keyboard.press("Control+z");
  await eventually(rows).toEqual([]);
  await ui.button("Accept").waitFor();
  await editor.page.keyboard.press("Control+Enter");
  await eventually(() => rows().map(({ id }) => id)).toEqual([row.id]);
});

test("by key and with no selection: another phrase, a new pivot and context from the document", async () => {
  await ui.openFile("opinion.txt");
  await ui.goTo(4);
  await editor.page.keyboard.press("Control+Alt+g");
  await ui.panel.getByText("giving reasonable notice").first().waitFor();

  await ui.panel.locator(".row.wrong").first().hover();
  await ui.button("Another").first().click();
  await ui.panel.locator(".row.wrong").getByText("first idea").waitFor();

  await ui.selectText("again and again");
  await ui.button("Pivot from selection").click();
  await ui.panel.locator(".pivot-1 .row.wrong").getByText("for again and again").first().waitFor();

  await ui.selectText("The tenant argues");
  await ui.button("Pivot from selection").click();
  await ui.panel.getByText("A pivot must lie inside the hidden span").waitFor();
  await ui.button("Context from selection").click();
  await ui.panel.locator(".context").getByText("The tenant argues").waitFor();

  await ui.button("Accept").click();
  await eventually(() => rows().length).toBe(2);
  expect(rows()[1]).toMatchObject({ domain: "law", context: "The tenant argues" });
  expect(rows()[1].pivots).toHaveLength(3);
  expect(rightOption(rows()[1])).toMatch(/^A party who accepts late performance again and again, without protest,/);
});

test("from the context menu: markup in a reply stays text, and editing an option makes the task free-form", async () => {
  const markup = ["<img src=x onerror=alert(1)>", "<script>alert(1)</script>"];
  const pivots = { ...SCRIPTS.search.pivots, "items[middle] < target": markup };
  reply = (request) => balancedReply(promptOf(request), { ...SCRIPTS.search, pivots });
  await ui.openFile("search.py");
  await editor.page
    .locator(".view-line")
    .filter({ hasText: "middle" })
    .first()
    .click({ button: "right", position: { x: 80, y: 5 } });
  await ui.menu("Propose Task from Selection");
  for (const text of markup) await ui.panel.getByText(text).waitFor();
  expect(await ui.panel.locator("main img, main script").count()).toBe(0);

  await ui.panel.locator("summary").click();
  await ui.panel.locator(".options > li:not(.right) .editable").first().click();
  await ui.fillField("        low += 1");
  await eventually(() => ui.panel.locator(".pivot").count()).toBe(0);
  await ui.button("Accept").click();
  await eventually(() => rows().length).toBe(3);
  expect(rows()[2].options).toContain("        low += 1");
  expect(rows()[2].pivots).toBeUndefined();
});

test("a whole task is written by hand, with no request", async () => {
  const requests = model.requests.length;
  await ui.command("Golden Goose: Write Task by Hand");
  await ui.fillField("Ice floats because [MASK]. ![a](https://example.org/a.png) <b>Lakes</b> freeze from the top.");
  await ui.panel.getByText("Write the right answer").click();
  await ui.fillField("it is less dense than water");
  await ui.button("Add a wrong option").click();
  await ui.fillField("it is colder than water");
  await ui.panel.getByText("it is colder than water").waitFor();
  expect(await ui.panel.locator("main img, main b, main a").count()).toBe(0);
  await ui.screenshot("by-hand");
  await ui.button("Accept").click();
  await eventually(() => rows().length).toBe(4);
  expect(rightOption(rows()[3])).toBe("it is less dense than water");
  expect(rows()[3].recipe).toBe("manual");
  expect(model.requests).toHaveLength(requests);
});

test("Send shows what will leave, asks, submits the job and follows it", async () => {
  await ui.command("Golden Goose: Send Dataset to Trainer");
  const dialog = editor.page.locator(".monaco-dialog-box");
  expect(await dialog.textContent()).toMatch(new RegExp(`Send 4 tasks.*${ray.url}.*proof\\.md.*org/student`, "s"));
  expect(ray.requests).toEqual([]);
  await ui.screenshot("send");
  await dialog.getByRole("button", { name: "Send" }).click();
  await ui.notification("Training succeeded").waitFor();
  await editor.page.locator(".output-view").getByText("Status: SUCCEEDED").waitFor();
  await ui.screenshot("trained");

  const [job] = ray.jobs.values();
  expect(job.files["train.jsonl"].trim().split("\n")).toHaveLength(4);
  expect(JSON.stringify(job)).not.toContain(folder);
});

test("the key reached no file or job, and the panel kept to its content security policy", () => {
  const files = [folder, join(editor.home, "data")].flatMap((root) =>
    readdirSync(root, { recursive: true, withFileTypes: true }),
  );
  const texts = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
  expect(files.map((file) => file.name)).toContain("Golden Goose.log");
  expect([...texts, JSON.stringify([...ray.jobs])].filter((text) => text.includes(API_KEY))).toEqual([]);
  expect(policyViolations).toEqual([]);
});
