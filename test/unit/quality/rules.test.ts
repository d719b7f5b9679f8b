import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Dataset } from "../../../src/core/dataset/dataset";
import { readRows } from "../../../src/core/dataset/rows";
import { checkTask } from "../../../src/core/quality/check-task";
import { fixesFor } from "../../../src/core/quality/fixes";
import { BLIND_RULE, SetAudit } from "../../../src/core/quality/set-audit";
import { promptHash } from "../../../src/core/hash";
import { toTask } from "../../../src/core/task/draft";
import { rightOption } from "../../../src/core/task/question";
import type { Task } from "../../../src/core/task/row";
import { studentPrompt } from "../../../src/core/task/student-prompt";
import { collect } from "../../../src/core/workflows/catalogue";
import { BROKEN_JOURNAL, checkRows, NOT_A_TASK, RULE_NAMES } from "../../../src/core/workflows/check";
import { measured, opinionDraft } from "../../support/drafts";
import { temporaryFolder } from "../../support/files";
import { sampleText } from "../../support/samples";

const SOUND: Task = {
  question: "Warm air is less dense than the air around it. [MASK] That is why a balloon climbs.",
  options: [
    "So buoyancy lifts it upwards.",
    "So friction drags it sideways.",
    "So gravity pulls it downwards.",
    "So inertia keeps it in place.",
  ],
  answer: "A",
};
const asking = (question: string): Task => ({ ...SOUND, question });
const withOption = (index: number, text: string, task = SOUND): Task => ({
  ...task,
  options: task.options.with(index, text),
});
const code = (...options: string[]): Task => ({
  question: "def f(x):\n    y = 0\n[MASK]\n    return y",
  options,
  answer: "A",
  syntax: "code",
});
const judged = (option: number, opinion: "right" | "wrong", task = SOUND): Task => ({
  ...task,
  judgement: {
    model: "m",
    promptHash: promptHash(SOUND),
    objections: [{ option, opinion, reason: "Because." }],
    replaced: [],
  },
});
const CENTRE = "the heat makes the gas expand and so it rises";
const variants = ["the cold", "the light"].flatMap((word, n) => [
  CENTRE.replace("the heat", word),
  CENTRE.replace("expand", ["shrink", "freeze"][n]),
  CENTRE.replace("rises", ["falls", "stays"][n]),
]);
const GERMAN = "Die warme Luft ist leichter und das ist der Grund, dass sich der Ballon mit ihr hebt. [MASK]";

/** Each rule with a case that fires, and a near miss that does not. */
const CASES: [rule: string, fires: Task, nearMiss: Task][] = [
  ["mask-count", asking("No gap."), asking("Some steps are replaced by [MASK]. Choose them.\n\nSo [MASK].")],
  ["mask-count", asking("First [MASK].\nThen [MASK]."), asking("First [mask].\nThen [MASK].")],
  ["mask-count", withOption(1, "So [MASK] drags it sideways."), withOption(1, "So a mask drags it sideways.")],
  ["option-count", { ...SOUND, options: ["Only."] }, { ...SOUND, options: SOUND.options.slice(0, 2) }],
  ["answer-range", { ...SOUND, answer: "E" }, { ...SOUND, answer: "D" }],
  ["empty-option", withOption(1, " \n"), withOption(1, "0")],
  [
    "duplicate-options",
    withOption(1, "So  buoyancy lifts\nit upwards. "),
    withOption(1, "So buoyancy lifts it upward."),
  ],
  ["duplicate-options", code("    y=x+1", "    y = x + 1"), code("    y = x", "        y = x")],
  ["duplicate-options", code("    y = 'a b'", "    y  = 'a b'"), code("    y = 'a b'", "    y = 'a  b'")],
  [
    "answer-visible",
    asking("[MASK] As said: So buoyancy lifts\nit upwards."),
    asking("[MASK] As said, buoyancy lifts it."),
  ],
  ["control-characters", withOption(2, "$\frac{1}{2}$"), withOption(2, "$\\frac{1}{2}$\tand\r\nmore")],
  [
    "stands-out",
    withOption(0, "So buoyancy, which exceeds its weight, steadily lifts it upwards."),
    withOption(0, "So buoyancy then lifts it upwards."),
  ],
  [
    "stands-out",
    { ...SOUND, options: [CENTRE, ...variants] },
    { ...SOUND, options: [variants[0], ...variants.slice(1), CENTRE] },
  ],
  [
    "stands-out",
    withOption(0, "So the air around it is less dense."),
    withOption(1, "So the air around it is less dense."),
  ],
  [
    "stands-out",
    withOption(0, "So buoyancy\nlifts it upwards."),
    withOption(1, "So it\nstays.", withOption(0, "So buoyancy\nlifts it upwards.")),
  ],
  ["catch-all-option", withOption(3, "All of the above."), withOption(3, "All of the air above cools.")],
  ["broken-markup", withOption(1, "So $\\frac{a}{b$ holds."), withOption(1, "So $\\frac{a}{b}$ is in $[0, 1)$.")],
  ["broken-markup", asking("Let $x^2 be given. [MASK]"), asking("It costs $5, or $7 with tax. [MASK]")],
  ["other-language", withOption(1, "所以它会下沉。"), withOption(1, "So it sinks, à la Archimède.")],
  [
    "other-language",
    { question: GERMAN, options: ["Er steigt.", "So it is the gas that sinks."], answer: "A" },
    { question: GERMAN, options: ["Er steigt.", "Er sinkt, the end."], answer: "A" },
  ],
  ["no-reasoning", withOption(0, "See Chapter 4 for more."), withOption(0, "See that it rises, because it is light.")],
  ["no-reasoning", code("    # add one", "    y = 1"), code("    y = 1  # add one", "    y = 2")],
  [
    "missing-premise",
    asking("As shown in Figure 3, it is light. [MASK]"),
    asking("We figure that it is light. [MASK]"),
  ],
  ["missing-premise", asking("Therefore it is light. [MASK]"), asking("It is warm. Therefore it is light. [MASK]")],
  ["opens-with-mask", asking("[MASK] So it climbs."), asking("A balloon.\n\n[MASK] So it climbs.")],
  [
    "secret",
    asking("Write to j.doe@lawfirm.co.uk. [MASK]"),
    asking("Write to j.doe@example.com, or use git@github.com:a/b. [MASK]"),
  ],
  [
    "secret",
    withOption(1, `Use ${"sk-"}A1b2C3d4E5f6G7h8I9j0K1l2.`),
    withOption(1, "Use the task-specific-key-rotation-policy."),
  ],
  ["bad-distractor", judged(1, "right"), judged(1, "right", withOption(1, "Edited since."))],
  ["doubtful-key", judged(0, "wrong"), judged(1, "right")],
  ["too-easy", measured(SOUND, { right: 16 }), measured(SOUND, { right: 15, wrong: 1 })],
  [
    "nobody-solves",
    measured(SOUND, { wrong: 16 }, { role: "teacher", planned: 4, wrong: 4 }),
    measured(SOUND, { wrong: 16 }, { role: "teacher", planned: 4, right: 4 }),
  ],
  [
    "solved-without-passage",
    measured(SOUND, { role: "no-passage", right: 7, wrong: 1 }),
    measured(SOUND, { role: "no-passage", right: 4, wrong: 4 }),
  ],
];

const rulesOf = (task: Task) => checkTask(task).map(({ rule }) => rule);

test("a sound task has no finding", () => {
  expect([checkTask(SOUND), checkTask(toTask(opinionDraft()))]).toEqual([[], []]);
});

test.each(CASES)("%s, case %#", (rule, fires, nearMiss) => {
  expect(rulesOf(fires)).toContain(rule);
  expect(rulesOf(nearMiss)).not.toContain(rule);
});

const opinion = toTask(opinionDraft({ id: "one" }));
const reworded = { ...opinion, id: "two", verbatim: false, question: opinion.question.replace("eleven", "ten") };
const otherSpan = { ...SOUND, question: `${opinion.question.replace("[MASK]", rightOption(opinion)!)} [MASK]` };

const FILE_CASES: [rule: string, fires: (Task | string)[], nearMiss: (Task | string)[]][] = [
  ["listed-name", [asking("Acme says so. [MASK]")], [asking("Acmeist poets say so. [MASK]")]],
  [NOT_A_TASK, [SOUND, '{"question": "[MASK]"}'], [SOUND, "  "]],
  ["repeated-id", [opinion, { ...SOUND, id: "one" }], [opinion, SOUND, asking("Another. [MASK]")]],
  ["duplicate-task", [SOUND, { ...SOUND, options: SOUND.options.toReversed(), answer: "D" }], [opinion, reworded]],
  ["near-duplicate", [opinion, reworded], [opinion, otherSpan]],
  ["source-changed", [{ ...reworded, verbatim: true }], [opinion, reworded]],
  ["source-changed", [{ ...opinion, source: { path: "gone.txt" } }], [{ ...opinion, source: {} }]],
];

async function rulesInFile(rows: (Task | string)[]) {
  const dataset = new Dataset(join(temporaryFolder(), "tasks.goose.jsonl"));
  writeFileSync(dataset.documentPath("golden-goose.json"), '{"replacements": {"Acme": "A firm"}}');
  writeFileSync(dataset.documentPath("opinion.txt"), `A new opening.\n\n${sampleText("opinion.txt")}`);
  writeFileSync(dataset.path, rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\n"));
  return (await collect(checkRows(readRows(dataset.path), dataset, new SetAudit()))).flatMap(({ findings }) =>
    findings.map(({ rule }) => rule),
  );
}

test.each(FILE_CASES)("%s, file case %#", async (rule, fires, nearMiss) => {
  expect(await rulesInFile(fires)).toContain(rule);
  expect(await rulesInFile(nearMiss)).not.toContain(rule);
});

test("every rule has its cases, and a line in the manual", () => {
  expect(new Set([...CASES, ...FILE_CASES].map(([rule]) => rule))).toEqual(new Set([...RULE_NAMES, NOT_A_TASK]));
  const manual = readFileSync("docs/checks.md", "utf8");
  expect(
    [...RULE_NAMES, NOT_A_TASK, BLIND_RULE, BROKEN_JOURNAL].filter((rule) => !manual.includes(`| \`${rule}\``)),
  ).toEqual([]);
});

test("a warning can be dismissed, and an error cannot", async () => {
  const dismissed = ["opens-with-mask", "empty-option", "near-duplicate"];
  expect(rulesOf({ ...withOption(1, "", asking("[MASK] So.")), dismissed })).toEqual(["empty-option"]);
  expect(await rulesInFile([opinion, { ...reworded, dismissed }])).toEqual([]);
});

test.each(CASES)("each quick fix for %s, case %#, clears it and keeps the answer", (rule, fires) => {
  const fixes = fixesFor(
    checkTask(fires).find((finding) => finding.rule === rule)!,
    fires,
  );
  expect(fixes.at(-1)).toEqual({ title: "Remove this task", result: null });
  for (const { result } of fixes.slice(0, -1)) {
    expect(rulesOf(result!)).not.toContain(rule);
    expect(rightOption(result!)).toBe(rightOption(fires));
  }
});

test.each<[Task, Partial<Task>]>([
  [withOption(2, "$\frac{1}{\beta}$\x00"), withOption(2, "$\\frac{1}{\\beta}$")],
  [{ ...SOUND, answer: "(c)" }, { answer: "C" }],
  [
    { ...withOption(0, ""), answer: "C" },
    { options: SOUND.options.slice(1), answer: "B" },
  ],
  [
    { ...withOption(1, ""), spares: ["One.", "Two."] },
    { ...withOption(1, "One."), spares: ["Two."] },
  ],
  [asking("Ask j.doe@firm.law. [MASK]"), { question: "Ask [removed]. [MASK]", verbatim: false }],
])("the first quick fix, case %#", (task, expected) => {
  expect(fixesFor(checkTask(task)[0], task)[0].result).toMatchObject(expected);
});

test("a question made elsewhere may list its own options", () => {
  const task = asking(`${SOUND.question}\n\n${SOUND.options.map((option, n) => `${"ABCD"[n]}) ${option}`).join("\n")}`);
  expect(checkTask(task)).toEqual([]);
  expect(studentPrompt(task).split(SOUND.options[1])).toHaveLength(2);
});
