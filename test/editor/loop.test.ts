import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, expect, test } from "vitest";
import { originalPassage, rightOption } from "../../src/core/task/question";
import { eventually, useSitting } from "../rigs/sitting";
import type { RecordedRequest, Reply } from "../support/model-server";
import { type RayServer, startRayServer } from "../support/ray-server";
import { balancedReply, DOCUMENTS, promptOf, SCRIPTS, scriptedAuthor } from "../support/samples";

const API_KEY = "sk-never-to-be-written-down";
const author = scriptedAuthor();
let reply: (request: RecordedRequest) => Reply = author;
let ray: RayServer;

const at = useSitting({
  apiKey: API_KEY,
  reply: (request) => reply(request),
  async prepare(folder) {
    cpSync(DOCUMENTS, folder, { recursive: true });
    ray = await startRayServer();
    return { "goldenGoose.trainer.url": ray.url, "goldenGoose.trainer.baseModel": "org/student" };
  },
});
const { rows } = at;

afterEach(() => void (reply = author));
afterAll(() => ray?.close());

/** How many boxes of this theme colour the editor draws. */
function highlighted(colour: string): Promise<number> {
  return at.editor.page.evaluate((name) => {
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
  await at.ui.openFile("proof.md");
  await at.ui.selectLines(5, 15);
  await at.ui.command("Golden Goose: Propose Task from Selection");
  await at.ui.button("Set API Key").click();
  await at.editor.page.locator(".quick-input-box input[type=password]").fill(API_KEY);
  await at.editor.page.keyboard.press("Enter");
  await eventually(() => at.ui.panel.locator(".notice").count()).toBe(0);
});

test("the span is highlighted before the reply ends, and the request can be cancelled", async () => {
  reply = (request) => ({ content: author(request).slice(0, 100), hang: true });
  await eventually(() => highlighted("passageBackground")).toBeGreaterThan(0);
  await at.ui.button("Propose").click();
  await eventually(() => highlighted("spanBackground")).toBeGreaterThan(0);
  await eventually(() => highlighted("pivotBackground")).toBeGreaterThan(0);
  await at.ui.screenshot("proposing");
  await at.ui.button("Cancel").click();
  await at.ui.panel.getByText("Cancelled.").waitFor();
  await eventually(() => at.model.active()).toBe(0);
  await eventually(() => highlighted("spanBackground")).toBe(0);
});

test("a proposal is previewed with its maths rendered, and an edited phrase recomposes the options", async () => {
  await at.ui.button("Propose").click();
  await at.ui.panel.locator(".pivot").first().waitFor();
  expect(await at.ui.panel.locator(".passage .katex").count()).toBeGreaterThan(3);
  expect(await at.ui.panel.locator(".row.wrong").count()).toBe(4);

  await at.ui.panel.locator(".row.wrong .editable").first().click();
  await at.ui.fillField("$p$ must be prime");
  await at.ui.panel.locator("summary").click();
  await eventually(() => at.ui.panel.locator(".options > li").filter({ hasText: "must be prime" }).count()).toBe(3);
});

test("a draft survives closing the panel and reloading the window", async () => {
  await at.ui.command("View: Close Editor");
  await eventually(() => at.editor.page.locator("iframe.webview").count()).toBe(0);
  await at.editor.page.locator(".statusbar-item").filter({ hasText: "1 draft" }).click();
  await at.editor.page
    .locator(".quick-input-list .monaco-list-row")
    .filter({ hasText: "The square of an odd" })
    .click();
  await at.ui.panel.getByText("must be prime").waitFor();

  await Promise.all([at.editor.page.waitForEvent("load"), at.ui.command("Developer: Reload Window")]);
  await at.ui.panel.getByText("must be prime").waitFor();
  await eventually(() => highlighted("pivotBackground")).toBeGreaterThan(0);
});

test("the question can be tried with the answer hidden", async () => {
  await at.ui.button("Try it").click();
  await eventually(() => at.ui.panel.locator(".pick").count()).toBe(9);
  expect(await at.ui.panel.locator(".right").count()).toBe(0);
  await at.ui.panel.locator(".pick").filter({ hasText: "must be prime" }).first().click();
  expect(await at.ui.panel.locator(".verdict").textContent()).toMatch(/^Not [A-I]: the answer is [A-I]\.$/);
  await at.ui.screenshot("try-it");
  await at.editor.page.keyboard.press("p");
  expect(await at.ui.panel.locator(".prompt").textContent()).toMatch(
    /^Below is a mathematical argument[^]+\\boxed\{\}\.$/,
  );
  await at.editor.page.keyboard.press("Escape");
});

test("Accept writes the row, and Undo takes it back", async () => {
  await at.ui.button("Accept").click();
  await at.ui.panel.getByText("tasks.goose.jsonl has 1 task.").waitFor();
  const [row] = rows();
  expect(row).toMatchObject({ version: 1, domain: "maths", model: "scripted", accepted: { by: "person" } });
  expect(row.source).toMatchObject({ path: "proof.md", line: 5, section: "The square root of two" });
  expect(originalPassage(row)!.passage).toContain("the integers $p$ and $q$ have no common factor");

  await at.editor.page.keyboard.press("Control+z");
  await eventually(rows).toEqual([]);
  await at.ui.button("Accept").waitFor();
  await at.editor.page.keyboard.press("Control+Enter");
  await eventually(() => rows().map(({ id }) => id)).toEqual([row.id]);
});

test("by key and with no selection: another phrase, a new pivot and context from the document", async () => {
  await at.ui.openFile("opinion.txt");
  await at.ui.goTo(4);
  await at.editor.page.keyboard.press("Control+Alt+g");
  await at.ui.panel.getByText("giving reasonable notice").first().waitFor();

  await at.ui.panel.locator(".row.wrong").first().hover();
  await at.ui.button("Another").first().click();
  await at.ui.panel.locator(".row.wrong").getByText("first idea").waitFor();

  await at.ui.selectText("again and again");
  await at.ui.button("Pivot from selection").click();
  await at.ui.panel.locator(".pivot-1 .row.wrong").getByText("for again and again").first().waitFor();

  await at.ui.selectText("The tenant argues");
  await at.ui.button("Pivot from selection").click();
  await at.ui.panel.getByText("A pivot must lie inside the hidden span").waitFor();
  await at.ui.button("Context from selection").click();
  await at.ui.panel.locator(".context").getByText("The tenant argues").waitFor();

  await at.ui.button("Accept").click();
  await eventually(() => rows().length).toBe(2);
  expect(rows()[1]).toMatchObject({ domain: "law", context: "The tenant argues" });
  expect(rows()[1].pivots).toHaveLength(3);
  expect(rightOption(rows()[1])).toMatch(/^A party who accepts late performance again and again, without protest,/);
});

test("from the context menu: markup in a reply stays text, and editing an option makes the task free-form", async () => {
  const markup = ["<img src=x onerror=alert(1)>", "<script>alert(1)</script>"];
  const pivots = { ...SCRIPTS.search.pivots, "items[middle] < target": markup };
  reply = (request) => balancedReply(promptOf(request), { ...SCRIPTS.search, pivots });
  await at.ui.openFile("search.py");
  await at.editor.page
    .locator(".view-line")
    .filter({ hasText: "middle" })
    .first()
    .click({ button: "right", position: { x: 80, y: 5 } });
  await at.ui.menu("Propose Task from Selection");
  for (const text of markup) await at.ui.panel.getByText(text).waitFor();
  expect(await at.ui.panel.locator("main img, main script").count()).toBe(0);

  await at.ui.panel.locator("summary").click();
  await at.ui.panel.locator(".options > li:not(.right) .editable").first().click();
  await at.ui.fillField("        low += 1");
  await eventually(() => at.ui.panel.locator(".pivot").count()).toBe(0);
  await at.ui.button("Accept").click();
  await eventually(() => rows().length).toBe(3);
  expect(rows()[2].options).toContain("        low += 1");
  expect(rows()[2].pivots).toBeUndefined();
});

test("a whole task is written by hand, with no request", async () => {
  const requests = at.model.requests.length;
  await at.ui.command("Golden Goose: Write Task by Hand");
  await at.ui.fillField("Ice floats because [MASK]. ![a](https://example.org/a.png) <b>Lakes</b> freeze from the top.");
  await at.ui.panel.getByText("Write the right answer").click();
  await at.ui.fillField("it is less dense than water");
  await at.ui.button("Add a wrong option").click();
  await at.ui.fillField("it is colder than water");
  await at.ui.panel.getByText("it is colder than water").waitFor();
  expect(await at.ui.panel.locator("main img, main b, main a").count()).toBe(0);
  await at.ui.screenshot("by-hand");
  await at.ui.button("Accept").click();
  await eventually(() => rows().length).toBe(4);
  expect(rightOption(rows()[3])).toBe("it is less dense than water");
  expect(rows()[3].recipe).toBe("manual");
  expect(at.model.requests).toHaveLength(requests);
});

test("Send shows what will leave, asks, submits the job and follows it", async () => {
  await at.ui.command("Golden Goose: Send Dataset to Trainer");
  const dialog = at.editor.page.locator(".monaco-dialog-box");
  expect(await dialog.textContent()).toMatch(new RegExp(`Send 4 tasks.*${ray.url}.*proof\\.md.*org/student`, "s"));
  expect(ray.requests).toEqual([]);
  await at.ui.screenshot("send");
  await dialog.getByRole("button", { name: "Send" }).click();
  await at.ui.notification("Training succeeded").waitFor();
  await at.editor.page.locator(".output-view").getByText("Status: SUCCEEDED").waitFor();
  await at.ui.screenshot("trained");

  const [job] = ray.jobs.values();
  expect(job.files["train.jsonl"].trim().split("\n")).toHaveLength(4);
  expect(JSON.stringify(job)).not.toContain(at.folder);
});

test("the key reached no file or job, and the panel kept to its content security policy", () => {
  const files = [at.folder, join(at.editor.home, "data")].flatMap((root) =>
    readdirSync(root, { recursive: true, withFileTypes: true }),
  );
  const texts = files
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
  expect(files.map((file) => file.name)).toContain("Golden Goose.log");
  expect([...texts, JSON.stringify([...ray.jobs])].filter((text) => text.includes(API_KEY))).toEqual([]);
  expect(at.policyViolations).toEqual([]);
});
