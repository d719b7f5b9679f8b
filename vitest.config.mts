import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const MINUTE = 60_000;
const slow = { testTimeout: 10 * MINUTE, hookTimeout: 5 * MINUTE };
const sideBySide = { maxWorkers: 2, setupFiles: ["test/rigs/half-the-cores.ts"] };
const oneAtATime = { maxWorkers: 1 };

// No project starts until the one before it has ended, so that a model never slows an editor.
const projects = [
  {
    name: "unit",
    include: ["test/unit/**/*.test.{ts,tsx}"],
    testTimeout: MINUTE,
    maxWorkers: Math.max(2, availableParallelism() - 1),
  },
  {
    name: "real",
    include: ["test/real/*.test.ts"],
    ...slow,
    ...(process.env.GOLDEN_GOOSE_LONG ? oneAtATime : sideBySide),
  },
  { name: "editor", include: ["test/editor/*.test.ts"], ...slow, ...oneAtATime },
  { name: "consumers", include: ["test/consumers/*.test.ts"], ...slow, ...oneAtATime },
];

export default defineConfig({
  test: { projects: projects.map((project, groupOrder) => ({ test: { ...project, sequence: { groupOrder } } })) },
});
