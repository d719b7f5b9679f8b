import { expect, it } from "vitest";
import { parseJobLog } from "../../../src/core/training/job-log";
import { reportLine } from "../../support/ray-server";

const NOTHING = { rewards: [], evaluations: [], warnings: [] };

it("keeps the latest of each value, and every reward", () => {
  const log = [{ step: 1, totalSteps: 2, reward: 0, seconds: 9 }, { step: 2, totalSteps: 2 }, { modelFolder: "/m" }];
  expect(parseJobLog(log.map(reportLine).join("A warning.\r"))).toEqual({
    step: 2,
    totalSteps: 2,
    ...NOTHING,
    rewards: [{ step: 1, reward: 0 }],
    modelFolder: "/m",
  });
});

it("ignores lines that are torn, mistyped or merely quoted", () => {
  const log = [
    reportLine({ problem: "Memory ran out." }),
    reportLine({ step: "three" }),
    reportLine({ evaluation: { set: "validation", when: "after", total: 2, right: 3 } }),
    `The model wrote: ${reportLine({ modelFolder: "/elsewhere" })}`,
    reportLine({ step: 40 }).slice(0, -3),
  ];
  expect(parseJobLog(log.join(""))).toEqual({ ...NOTHING, problem: "Memory ran out." });
});
