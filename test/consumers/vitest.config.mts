import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/consumers/*.test.ts"], fileParallelism: false, testTimeout: 10 * 60_000 },
});
