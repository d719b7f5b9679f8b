import { messageOf } from "../../errors";
import { ModelError } from "../chat";
import { Engine } from "./engine";
import type { FromProcess, PlainRequest, ToProcess } from "./messages";

// The entry point of the model's own process, where a native crash can harm nothing else.

const send = (message: FromProcess): void => void process.send?.(message);
let engine: Engine | undefined;
let current = new AbortController();

async function answer(request: PlainRequest, signal: AbortSignal): Promise<void> {
  try {
    engine ??= await Engine.load(process.argv[2] ?? "");
    send({ type: "loaded" });
    send({ type: "reply", reply: await engine.chat(request, signal, (text) => send({ type: "text", text })) });
  } catch (error) {
    const { fault, message } =
      error instanceof ModelError ? error : new ModelError("server", `The built-in model failed: ${messageOf(error)}`);
    send({ type: "failure", fault, message });
  }
}

process.on("message", (message: ToProcess) => {
  if (message.type === "cancel") current.abort();
  else void answer(message.request, (current = new AbortController()).signal);
});
// Exiting would wait for the native threads, and there is nothing to save.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// Ctrl+C reaches the whole group. The parent decides what it means.
process.on("SIGINT", () => undefined);
