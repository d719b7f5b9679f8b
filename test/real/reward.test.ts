import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { extractLetter } from "../../src/core/task/grade";
import rewards from "../fixtures/rewards.json";
import { TRAINER_FOLDER } from "../unit/training/samples";

/** The value of a Python expression about `given`. With -S, only the standard library can be imported. */
function evaluate(expression: string, given: unknown): unknown {
  const program = `import json, sys, reward; given = json.load(sys.stdin.buffer); print(json.dumps(${expression}))`;
  const options = { cwd: TRAINER_FOLDER, input: JSON.stringify(given), encoding: "utf8" } as const;
  return JSON.parse(execFileSync("python3", ["-B", "-S", "-c", program], options));
}

it.each([
  ["verl", `reward.compute_score(data_source="", solution_str=c["reply"], ground_truth=c["answer"], extra_info={})`],
  ["TRL with text", `reward.trl_reward(completions=[c["reply"]], answer=[c["answer"]], prompts=[""])[0]`],
  ["TRL with messages", `reward.trl_reward(completions=[[{"content": c["reply"]}]], answer=[c["answer"]])[0]`],
])("gives %s the rewards of the table", (_, call) => {
  expect(evaluate(`[${call} for c in given]`, rewards)).toEqual(rewards.map(({ reward }) => reward));
});

it("gives nothing for a reply that was cut off after a right box, or that only thought", () => {
  const right = [{ content: "\\boxed{C}" }];
  const batch = {
    completions: [right, right, [{ content: null }]],
    answer: ["C", "C", "C"],
    completion_ids: [[7, 7], [7, 7, 7], [7]],
    max_tokens: 3,
  };
  expect(evaluate("reward.trl_reward(**given)", batch)).toEqual([1, 0, 0]);
});

it("reads the same letter as the TypeScript grader in random replies", () => {
  const piece = fc.constantFrom(
    ...["\\boxed{", "\\boxed", "\\text{", "\\textbf", "\\mathrm{", "<think>", "</think>", " or ", "🧊"],
    // Among these are the characters that only one of the two languages takes for white space.
    ..."{}()[]$*.:,\\ \n\t\u00a0\u001c\u0085\ufeffACcÄ",
  );
  const noise = (maxLength: number): fc.Arbitrary<string> => fc.string({ unit: piece, maxLength });
  const reply = fc
    .tuple(noise(5), noise(2), fc.constantFrom(..."ABCI"), noise(2), noise(4))
    .map(([before, left, letter, right, after]) => `${before}\\boxed{${left}${letter}${right}}${after}`);
  const replies = fc.sample(fc.oneof(reply, noise(10)), { seed: 2601, numRuns: 20_000 });

  const letters = replies.map((text) => extractLetter(text) ?? null);
  expect(letters.filter(Boolean).length).toBeGreaterThan(1000);
  expect(evaluate("[reward.extract_letter(reply) for reply in given]", replies)).toEqual(letters);
});
