import { describe, expect, it } from "vitest";
import { extractLetter } from "../../../src/core/task/grade";
import { letterOf, MAX_OPTIONS } from "../../../src/core/task/row";
import rewards from "../../fixtures/rewards.json";

const grade = (reply: string, answer: string) => Number(extractLetter(reply) === answer);

describe("grade", () => {
  it.each(rewards)("gives $reward to $reply", ({ reply, answer, reward }) => {
    expect(grade(reply, answer)).toBe(reward);
  });

  it("rewards each right letter and no other", () => {
    const letters = Array.from({ length: MAX_OPTIONS }, (_, index) => letterOf(index));
    for (const chosen of letters) {
      expect(letters.filter((answer) => grade(`\\boxed{${chosen}}`, answer))).toEqual([chosen]);
    }
  });
});

describe("extractLetter", () => {
  it.each([
    ["\\boxed{\\mathrm{B}.}", "B"],
    ["\\boxed{**B**}", "B"],
    ["The template opened the thinking. \\boxed{A}</think>\\boxed{B}", "B"],
    ["\\boxed{B} then \\boxed{A", undefined],
    ["\\boxed{B}<think>or is it", undefined],
    ["\\boxed{\\text{A}\\text{B}}", undefined],
    ["\\boxed{\\neg B}", undefined],
    ["\\boxed{\\textB}", undefined],
  ])("reads %s as %s", (reply, letter) => {
    expect(extractLetter(reply)).toBe(letter);
  });

  it("copes with a reply that repeats itself without end", () => {
    expect(extractLetter("\\boxed{".repeat(200_000))).toBeUndefined();
    expect(extractLetter(`\\boxed{${" ".repeat(1_000_000)}}`)).toBeUndefined();
  });
});
