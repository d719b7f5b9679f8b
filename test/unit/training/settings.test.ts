import { expect, it } from "vitest";
import { GooseError } from "../../../src/core/errors";
import { parseTrainingSettings } from "../../../src/core/training/settings";

it("needs only a base model, and leaves to the launcher what depends on the hardware", () => {
  expect(parseTrainingSettings({ baseModel: " acme/tiny " })).toEqual({
    baseModel: "acme/tiny",
    steps: 100,
    learningRate: 2e-6,
    temperature: 1,
    seed: 0,
  });
});

it.each([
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
