import { expect, test } from "vitest";
import { DOMAINS } from "../../../src/core/task/domain";
import { studentPrompt } from "../../../src/core/task/student-prompt";

const task = { question: "So [MASK].", options: ["yes", "no"] };

test("the prompt frames the question, letters the options and asks for a box", () => {
  expect(studentPrompt(task)).toMatch(
    /^Below is a passage .*\n\nSo \[MASK\]\.\n\nOptions:\n\nA\. yes\n\nB\. no\n\n.*\\boxed\{\}\.$/,
  );
  expect(new Set(DOMAINS.map((domain) => studentPrompt({ ...task, domain }))).size).toBe(DOMAINS.length);
});

test("options of several lines keep their indentation", () => {
  expect(studentPrompt({ ...task, options: ["  if a:\n    b", "  c"] })).toContain("A.\n  if a:\n    b\n\nB.\n  c");
});

test("a question with its own framing is not framed again", () => {
  const question = "Some steps are replaced by [MASK]. Choose them.\n\nSo [MASK].";
  expect(studentPrompt({ ...task, question }).startsWith(question)).toBe(true);
});
