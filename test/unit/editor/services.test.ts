import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ChatRequest } from "../../../src/core/models/chat";
import { BuiltIn } from "../../../src/editor/built-in/built-in";
import { remediesFor } from "../../../src/editor/errors";
import { ModelHealth } from "../../../src/editor/model-health";
import { Secrets } from "../../../src/editor/secrets";
import { temporaryFolder } from "../../support/files";

vi.mock("vscode", () => ({
  env: {},
  Disposable: { from: () => ({}) },
  EventEmitter: class {
    fire() {}
  },
  workspace: { onDidChangeConfiguration() {} },
}));

function secretStorage() {
  const values = new Map<string, string>();
  const listeners: ((change: { key: string }) => void)[] = [];
  return {
    get: vi.fn(async (key: string) => values.get(key)),
    store: async (key: string, value: string) => void values.set(key, value),
    delete: async (key: string) => void values.delete(key),
    onDidChange: (listener) => (listeners.push(listener), { dispose() {} }),
    changeElsewhere(key: string, value: string) {
      values.set(key, value);
      for (const listener of listeners) listener({ key });
    },
  };
}

test("a key is read once, for its own origin, and again after a change in any window or a fault", async () => {
  const storage = secretStorage();
  const secrets = new Secrets(storage);
  const read = (port = 1) => secrets.get("server", `http://127.0.0.1:${port}/v1`);
  storage.get.mockRejectedValueOnce(new Error("The keyring is locked."));
  await expect(read()).rejects.toThrow("locked");
  expect(await read()).toBeUndefined();
  await secrets.save("server", "http://127.0.0.1:1", "first");
  expect([await read(), await read(), storage.get.mock.calls.length]).toEqual(["first", "first", 3]);
  expect(await read(2)).toBeUndefined();
  storage.changeElsewhere("server http://127.0.0.1:1", "second");
  expect(await read()).toBe("second");
});

test("a fault of the built-in model reaches the status item, with buttons that suit it", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "dist", "runtime", "node_modules", "node-llama-cpp"), { recursive: true });
  writeFileSync(join(folder, "dist", "runtime", "model.mjs"), "process.exit(3);");
  const health = new ModelHealth(secretStorage());
  const builtIn = new BuiltIn(folder, health);
  onTestFinished(() => builtIn.dispose());
  vi.spyOn(builtIn, "find").mockResolvedValue({ name: "broken", path: join(folder, "broken.gguf") });

  const model = await builtIn.model();
  await expect(model.chat({ messages: [] } as unknown as ChatRequest)).rejects.toThrow("exit code 3");
  expect(health.fault?.message).toContain("exit code 3");
  expect(remediesFor(health.fault!).map(({ label }) => label)).toEqual(["Choose Another Model", "Set Up Server"]);
  expect(await builtIn.model()).toBe(model);
});
