import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { sidewaysOverflow, violations, violationsInCopy } from "../rigs/accessibility";
import { eventually, type Theme, THEMES, useSitting } from "../rigs/sitting";
import { cli } from "../support/cli";
import { IS_LONG } from "../support/long";
import { type RayServer, scriptedLog, startRayServer } from "../support/ray-server";
import { DOCUMENTS, promptOf, scriptedAuthor } from "../support/samples";

const NARROW = 280;
/** The states with the most colours. The others are seen in the dark theme alone, unless the run is a long one. */
const IN_EVERY_THEME = ["balanced", "try-it", "results", "free-form", "report", "run-ended"];
const WIDE_FORMULA = Array.from({ length: 12 }, (_, n) => `a_{${n}} x^{${n}}`).join(" + ");
const WIDE_PASSAGE = [
  `The series is $$${WIDE_FORMULA}$$ and its root is $\\sqrt{${WIDE_FORMULA}}$, because [MASK].`,
  "| Term | Coefficient | Interpretation | Justification |\n| - | - | - | - |\n| first | unchanging | displacement | measurement |",
  "```python\ntotal = sum(coefficient * x**power for power, coefficient in enumerate(coefficients))  # the series\n```",
].join("\n\n");

const author = scriptedAuthor();
let ray: RayServer;
let modelsTurn = Promise.resolve();

/** The model says nothing until the returned function is called. */
function holdModel(): () => void {
  let release!: () => void;
  modelsTurn = new Promise((resolve) => (release = resolve));
  onTestFinished(release);
  return release;
}

const at = useSitting({
  async prepare(folder) {
    cpSync(DOCUMENTS, folder, { recursive: true });
    ray = await startRayServer({ stages: [{ state: "RUNNING", log: scriptedLog(15) }] });
    return { "goldenGoose.trainer.url": ray.url, "goldenGoose.trainer.baseModel": "org/student" };
  },
  async reply(request) {
    await modelsTurn;
    const isStudent = promptOf(request).includes("Options:");
    return isStudent ? `It reads well. \\boxed{${"ABCDEFGHI"[request.index % 9]}}` : author(request);
  },
});

beforeAll(() => at.ui.command("View: Toggle Primary Side Bar Visibility"));
afterAll(() => ray?.close());

const press = (key: string) => at.editor.page.keyboard.press(key);
const announced = () => at.ui.panel.locator("footer [role=status]").textContent();

/** The name of what has the focus in the panel, or else its tag. */
const focused = () =>
  at.ui.panel.locator("body").evaluate(() => {
    const element = document.activeElement!;
    const inner = element.shadowRoot?.activeElement ?? element;
    return inner.ariaLabel ?? (inner.matches("button, summary") ? element.textContent!.trim() : element.localName);
  });

async function tabTo(name: string | RegExp): Promise<string[]> {
  const passed: string[] = [];
  while (!passed.at(-1)?.match(name)) {
    if (passed.length === 80 || passed.at(-1) === "body")
      throw new Error(`Tab never reached ${name}: ${passed.join(", ")}`);
    await press("Tab");
    passed.push(await focused());
  }
  return passed;
}

/** Checks what is on show theme by theme, and then in a narrow column, of which it leaves a picture. */
async function audit(state: string, check = violations): Promise<void> {
  const body = at.ui.panel.locator("body");
  const { page } = at.editor;
  await page.mouse.move(20, 600);
  const themes = IS_LONG || IN_EVERY_THEME.includes(state) ? Object.keys(THEMES) : ["dark"];
  for (const theme of themes as Theme[]) {
    await at.setTheme(theme);
    expect.soft(await check(body), `${state}, ${theme}`).toEqual([]);
  }
  await at.setTheme("dark");
  await at.ui.screenshot(`wide-${state}`);
  const wide = page.viewportSize()!;
  await at.ui.resizePanel(NARROW);
  expect.soft([...(await check(body)), ...(await sidewaysOverflow(body))], `${state}, narrow`).toEqual([]);
  await at.ui.screenshot(`narrow-${state}`, { clip: await page.locator("iframe.webview").boundingBox() });
  await page.setViewportSize(wide);
}

test("while the model works, and then the balanced task, which is announced", async () => {
  const release = holdModel();
  await at.ui.openFile("proof.md");
  await at.ui.selectLines(5, 15);
  await at.ui.command("Golden Goose: Propose Task from Selection");
  await eventually(announced).toBe("Proposing a task…");
  await audit("busy");

  // A screen reader speaks a change to a region that it knows, and not a new region.
  const region = await at.ui.panel.locator("footer [role=status]").elementHandle();
  release();
  await eventually(() => region!.textContent()).toMatch(
    /^Ready: proof\.md:5, with 9 options, 0 errors and 0 warnings\.$/,
  );
  await at.ui.panel.locator("summary").click();
  await audit("balanced");
  await at.ui.panel.locator("summary").click();
});

test("Tab goes through the task in reading order, and every stop has a name", async () => {
  await at.ui.button("proof.md:5").focus();
  const stops = await tabTo("^Discard$");
  expect(stops.slice(0, 11)).toEqual([
    "Domain",
    "Number of options",
    "The task",
    "Context from selection",
    "Edit the context",
    "Edit the passage",
    "Span from selection",
    "Pivot from selection",
    expect.stringMatching(/^Edit wrong phrase \d of pivot 1$/),
    expect.stringMatching(/^Another for wrong phrase \d of pivot 1$/),
    expect.stringMatching(/^Remove wrong phrase \d of pivot 1$/),
  ]);
  expect(stops.slice(-7)).toEqual([
    "Make easier",
    "Accept",
    "Try it",
    "Student prompt",
    "Propose again",
    "Undo",
    "Discard",
  ]);
  expect(new Set(stops).size).toBe(stops.length);
});

test("the focus comes back from a field, and from a wait for the model", async () => {
  await at.ui.button("Pivot from selection").focus();
  const [phrase] = await tabTo("^Edit wrong phrase");
  await press("Enter");
  await at.ui.panel.locator("vscode-text-area textarea").fill("mail goes to j.doe@firm.law");
  await at.ui.panel.getByText("looks like an e-mail address").waitFor();
  await eventually(announced).toMatch(/and [1-9] warnings?\.$/);
  await audit("editing");
  await press("Enter");
  await eventually(focused).toBe(phrase);

  const release = holdModel();
  const suggest = (await tabTo("^Suggest more")).at(-1);
  await press("Enter");
  await eventually(focused).toBe("Pivot 1");
  release();
  await eventually(focused).toBe(suggest);
});

test("the focus stays near a control that has gone", async () => {
  await at.ui.button("Dismiss").first().focus();
  await press("Enter");
  await eventually(focused).toMatch(/^(section|The task)$/);
});

test("trying the task, and the student's prompt", async () => {
  await press("t");
  await tabTo("^Option B");
  await press("Space");
  expect(await at.ui.panel.locator(".verdict").textContent()).toMatch(/^(Right: it is|Not) B/);
  await audit("try-it");
  await press("p");
  await eventually(focused).toBe("The task");
  await audit("prompt");
  await press("Escape");
});

test("a student's results", async () => {
  await at.ui.button("Measure").click();
  await at.ui.panel.locator(".pick-count:not(.right) summary").first().click();
  await at.ui.panel.locator(".pick-count[open] .prompt").scrollIntoViewIfNeeded();
  await audit("results");
});

test("an accepted task can still be read, and a second Enter does not undo it", async () => {
  await at.ui.button("Accept").focus();
  await press("Enter");
  await eventually(announced).toMatch(/Accepted\. tasks\.goose\.jsonl has 1 task/);
  await eventually(focused).toBe("footer");
  expect(await at.ui.panel.locator("main").ariaSnapshot()).toContain("no common factor");
  expect(await at.ui.panel.locator("main").getByRole("button", { disabled: false }).count()).toBe(0);
  await audit("accepted");
});

test("a free-form task with findings, and a formula, a table and code that are wider than the panel", async () => {
  const { ui } = at;
  await ui.command("Golden Goose: Write Task by Hand");
  await ui.fillField(WIDE_PASSAGE);
  await ui.panel.getByText("Write the right answer").click();
  await ui.fillField("it converges");
  for (const option of [`$$${WIDE_FORMULA}$$`, "it  converges", "ask j.doe@firm.law"]) {
    await ui.button("Add a wrong option").click();
    await ui.fillField(option);
  }
  await ui.panel.locator(".notice.error").first().waitFor();
  await audit("free-form");
  await ui.button("Discard").click();
  await eventually(announced).toBe("Discarded.");
  await audit("discarded");
});

test("a review announces each draft, and a key that is held down decides only one", async () => {
  const { keyboard } = at.editor.page;
  await cli([
    "generate",
    join(at.folder, "search.py"),
    join(at.folder, "opinion.txt"),
    "--dataset",
    at.dataset,
    "--server",
    at.model.url,
  ]);
  await at.ui.command("Golden Goose: Review Drafts");
  await eventually(announced).toMatch(/^Ready: (search\.py|opinion\.txt)/);
  const first = await announced();
  await audit("review");

  await at.ui.button("Accept").focus();
  await keyboard.down("Enter");
  await eventually(async () => (await announced())!.replace(first!, "")).toMatch(/^Ready/);
  await keyboard.down("Enter");
  await keyboard.down("Control");
  await keyboard.down("Enter");
  for (const key of ["Enter", "Control"]) await keyboard.up(key);
  await eventually(() => at.rows().length).toBe(2);
  await audit("review-next");
  expect([at.rows().length, await focused()]).toEqual([2, "Accept"]);
});

test("the report", async () => {
  await at.ui.command("View: Close All Editors");
  await at.ui.command("Golden Goose: Show Dataset Report");
  await at.ui.panel.locator("summary.bar").last().click();
  await audit("report", violationsInCopy);
});

test("a run's page, while it trains and when it has ended", async () => {
  await at.ui.command("View: Close All Editors");
  await at.ui.command("Golden Goose: Send Dataset to Trainer");
  await at.editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "Send", exact: true }).click();
  await at.ui.panel.getByText("Step 15 of 40").first().waitFor();
  await at.ui.command("View: Toggle Panel Visibility");
  await audit("run");
  Object.assign([...ray.jobs.values()][0], { stages: [{ state: "SUCCEEDED", log: scriptedLog() }], reached: 0 });
  await at.ui.notification("Training succeeded").waitFor();
  await at.ui.command("Notifications: Clear All Notifications");
  await audit("run-ended");
  expect(at.policyViolations).toEqual([]);
});

test("the report as a file of its own, in a light and a dark browser", async () => {
  const { page } = at.editor;
  await page.goto(`file://${(await cli(["report", at.dataset])).out.trim()}`);
  await page.locator("summary.bar").last().click();
  await page.locator("details[open] a").first().click();
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await violations(page.locator("body")), colorScheme).toEqual([]);
  }
});
