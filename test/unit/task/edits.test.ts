import { expect, test } from "vitest";
import { BlindTally } from "../../../src/core/task/blind-rules";
import { type Draft, isFreeForm, isInUse, optionsOf, spanText, toTask } from "../../../src/core/task/draft";
import { applyEdit, type Edit } from "../../../src/core/task/edits";
import { originalPassage, rightOption } from "../../../src/core/task/question";
import { answerIndex } from "../../../src/core/task/row";
import { blankDraft } from "../../../src/core/workflows/start-draft";
import { opinionDraft, rangeOf, SETTINGS } from "../../support/drafts";

const draft = opinionDraft();
const edited = (from: Draft, ...edits: Edit[]) =>
  edits.reduce((last, edit) => applyEdit(last, edit, new BlindTally()), from);
const used = draft.pivots[0].wrong.findIndex((_, phrase) => isInUse(draft, 0, phrase));
const right = answerIndex(toTask(draft));
const at = (from: string, to?: string) => rangeOf(draft.passage, from, to);

test("an edited phrase changes its three options and no letter", () => {
  const after = optionsOf(edited(draft, { kind: "setPhrase", pivot: 0, phrase: used, text: "pigs $& fly" }));
  expect(after).toEqual(
    optionsOf(draft).map((option) => option.split(draft.pivots[0].wrong[used]).join("pigs $& fly")),
  );
  expect(after.filter((option) => option.includes("pigs"))).toHaveLength(3);
});

test("a spare steps in for a removed phrase, until there are none", () => {
  const once = edited(draft, { kind: "removePhrase", pivot: 0, phrase: used });
  expect(new Set(optionsOf(once)).size).toBe(9);
  expect(optionsOf(once).join()).not.toContain(draft.pivots[0].wrong[used]);
  expect(toTask(once).answer).toBe(toTask(draft).answer);
  const remove: Edit = { kind: "removePhrase", pivot: 0, phrase: 0 };
  expect(optionsOf(edited(once, remove, remove, remove))).toHaveLength(5);
});

test("editing a whole option makes the task free-form and keeps the rest", () => {
  const option = (right + 1) % 9;
  const after = edited(draft, { kind: "setOption", option, text: "Something else." });
  expect(isFreeForm(after)).toBe(true);
  expect(toTask(after)).toMatchObject({
    options: optionsOf(draft).with(option, "Something else."),
    answer: toTask(draft).answer,
    verbatim: true,
  });
});

test("editing the right option or the passage marks the row as not verbatim", () => {
  const newKey = toTask(edited(draft, { kind: "setOption", option: right, text: "Waiver." }));
  expect([rightOption(newKey), newKey.verbatim, newKey.question]).toEqual(["Waiver.", false, toTask(draft).question]);
  const newPassage = toTask(edited(draft, { kind: "setPassage", masked: "Short. [MASK] End." }));
  expect(newPassage).toMatchObject({ question: "Short. [MASK] End.", verbatim: false, options: optionsOf(draft) });
});

test("context opens the question, and is no part of the passage", () => {
  const task = toTask(edited(draft, { kind: "setContext", text: " Lease of a shop. " }));
  expect(task.question.startsWith("Lease of a shop.\n\nThe tenant")).toBe(true);
  expect(originalPassage(task)!.passage).toBe(draft.passage);
});

test("a new span keeps the pivots that lie inside it", () => {
  const after = edited(draft, { kind: "setSpan", range: at("The landlord may", "given here.") });
  expect(after.pivots).toEqual([{ ...draft.pivots[1], at: spanText(after).indexOf("giving") }]);
  expect(optionsOf(after)).toHaveLength(5);
});

test("a new pivot replaces the one it overlaps, and joins the grid once it has phrases", () => {
  const chosen = edited(draft, { kind: "setPivot", range: at("reasonable notice before") });
  expect(chosen.pivots.map((pivot) => pivot.text)).toEqual([draft.pivots[0].text, "reasonable notice before"]);
  const filled = edited(chosen, { kind: "addPhrases", pivot: 1, texts: ["notice after", "a bond before"] });
  expect(optionsOf(filled).filter((option) => option.includes("a bond before"))).toHaveLength(3);
});

test.each<[Edit, string]>([
  [{ kind: "setSpan", range: { start: 0, end: draft.passage.length } }, "would hide the whole passage"],
  [{ kind: "setSpan", range: { start: -5, end: 20 } }, "must lie inside the passage"],
  [{ kind: "setPivot", range: at("The tenant") }, "must lie inside the hidden span"],
  [{ kind: "setPassage", masked: "[MASK] and [MASK]" }, "exactly one [MASK]"],
  [{ kind: "setPassage", masked: "No gap." }, "exactly one [MASK]"],
])("refuses %j", (edit, message) => {
  expect(() => edited(draft, edit)).toThrow(message);
});

test("a task can be written from nothing", () => {
  const task = toTask(
    edited(
      blankDraft(SETTINGS),
      { kind: "setPassage", masked: "Ice floats because [MASK]." },
      { kind: "setOption", option: 0, text: "it is less dense" },
      { kind: "addPhrases", pivot: 0, texts: ["it is cold", "it is solid"] },
    ),
  );
  expect(task.options.toSorted()).toEqual(["it is cold", "it is less dense", "it is solid"]);
  expect(originalPassage(task)!.passage).toBe("Ice floats because it is less dense.");
});
