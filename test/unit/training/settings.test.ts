import { expect, it } from "vitest";
import { GooseError } from "../../../src/core/errors";
import { parseTrainingSettings } from "../../../src/core/training/settings";

it("needs only a base model, and leaves to the launcher what depends on the hardware", () => {
  expect(parseTrainingSettings({ baseModel: " acme/tiny " })).toEqual({
    baseModel: "acme/tiny",
    recipe: "trl",
    klCoefficient: 1e-4,
    lora: false,
    directAnswers: false,
    blendRatio: 0.5,
    gpusPerNode: 1,
    nodes: 1,
    steps: 100,
    learningRate: 2e-6,
    temperature: 1,
    seed: 0,
  });
});

it("gives an adapter larger steps, unless told otherwise", () => {
  expect(parseTrainingSettings({ baseModel: "acme/tiny", lora: true }).learningRate).toBe(2e-5);
  expect(parseTrainingSettings({ baseModel: "acme/tiny", lora: true, learningRate: 1e-6 }).learningRate).toBe(1e-6);
});

it.each([
  [{ blendRatio: 1 }, "above 0 and below 1"],
  [{ klCoefficient: -1 }, "KL coefficient must be a number, 0 or more"],
  [{ recipe: "ppo" }, "trl, verl or custom"],
  [{ baseModel: " " }, "Name the base model"],
  [{ steps: 0 }, "steps must be a whole number, 1 or more"],
  [{ steps: NaN }, "steps must be a whole number"],
  [{ groupSize: 1 }, "group size must be a whole number, 2 or more"],
  [{ learningRate: 0 }, "learning rate must be a number above 0"],
  [{ outputFolder: "models" }, "must start with / or ~/"],
])("refuses %o", (settings, message) => {
  const parse = (): unknown => parseTrainingSettings({ baseModel: "acme/tiny", ...settings });
  expect(parse).toThrow(GooseError);
  expect(parse).toThrow(message);
});
