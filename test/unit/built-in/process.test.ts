import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BuiltInModel, runtimeScript } from "../../../src/core/models/built-in/built-in-model";
import { temporaryFolder } from "../../support/files";

/** Speaks as the model's process does, for faults and timing. The real one is in test/real/built-in.test.ts. */
const SCRIPT = `
let isBusy = false;
process.on("message", ({ type, request }) => {
  const end = (message) => ((isBusy = false), process.send(message));
  if (type === "cancel") return process.obeys && end({ type: "failure", fault: "server", message: "aborted" });
  if (isBusy) process.exit(9);
  isBusy = true;
  const order = request.messages[0].content;
  process.send({ type: "loaded" });
  process.send({ type: "text", text: String(process.pid) });
  process.obeys = order === "slow";
  if (order === "crash") process.stderr.write("out of memory\\n", () => process.kill(process.pid, "SIGKILL"));
  if (order === "answer") setTimeout(end, 20, { type: "reply", reply: { text: String(process.pid) } });
});`;

function setUp(timings = {}) {
  const script = join(temporaryFolder(), "model.cjs");
  writeFileSync(script, SCRIPT);
  const model = new BuiltInModel(script, async () => ({ name: "tiny", path: "" }), {
    idle: 60_000,
    cancel: 60_000,
    ...timings,
  });
  onTestFinished(() => model.unload());
  const ask = async (content: string, more = {}) =>
    Number((await model.chat({ messages: [{ role: "user", content }], ...more } as never)).text);
  async function cancelled(order: string) {
    const controller = new AbortController();
    const onText = (pid) => controller.abort(Number(pid));
    return ask(order, { signal: controller.signal, onText }).catch((pid) => pid);
  }
  return { ask, cancelled };
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("requests take turns in one process", async () => {
  const { ask } = setUp();
  expect(new Set(await Promise.all([ask("answer"), ask("answer"), ask("answer")])).size).toBe(1);
});

test("a crash is an error for that request alone", async () => {
  const { ask } = setUp();
  const [crashed, next] = await Promise.allSettled([ask("crash"), ask("answer")]);
  expect(crashed).toMatchObject({
    reason: { fault: "server", message: expect.stringContaining("The built-in model stopped") },
  });
  expect(next.status).toBe("fulfilled");
});

test("the memory is given back when idle, and the model comes back when asked", async () => {
  const { ask } = setUp({ idle: 50 });
  const first = await ask("answer");
  await expect.poll(() => isRunning(first), { timeout: 10_000 }).toBe(false);
  expect(await ask("answer")).not.toBe(first);
});

test("cancelling keeps the model loaded", async () => {
  const { ask, cancelled } = setUp();
  expect(await cancelled("slow")).toBe(await ask("answer"));
});

test("a process that will not stop writing is replaced", async () => {
  const { ask, cancelled } = setUp({ cancel: 50 });
  const stuck = await cancelled("hang");
  expect(await ask("answer")).not.toBe(stuck);
  expect(isRunning(stuck)).toBe(false);
});

test("a copy without the native code says so", () => {
  expect(() => runtimeScript(temporaryFolder())).toThrow("came without the code that runs the built-in model");
});
