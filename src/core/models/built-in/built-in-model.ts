import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type ChatModel, type ChatReply, type ChatRequest, ModelError } from "../chat";
import { SharedAnswer } from "../shared-answer";
import { ModelProcess } from "./model-process";
import type { ModelFile } from "./store";

const TIMINGS = { idle: 5 * 60_000, cancel: 5000 };

/** Fails before anything is downloaded for a copy of the product that came without the native code. */
export function runtimeScript(packageFolder: string): string {
  const script = join(packageFolder, "dist", "runtime", "model.mjs");
  for (let folder = dirname(script); existsSync(script); folder = dirname(folder)) {
    if (existsSync(join(folder, "node_modules", "node-llama-cpp"))) return script;
    if (folder === dirname(folder)) break;
  }
  throw new ModelError(
    "model",
    "This copy of Golden Goose came without the code that runs the built-in model. Install the one for this kind of " +
      "computer, or use a model server.",
  );
}

/** A model that runs on this computer. It takes requests in turn, and gives its memory back when none has come for a while. */
export class BuiltInModel implements ChatModel {
  private readonly file: SharedAnswer<ModelFile>;
  private process?: ModelProcess;
  private queue: Promise<unknown> = Promise.resolve();
  private idle?: NodeJS.Timeout;

  /** `locate` is called at the first request, so that a run with nothing to do downloads nothing. */
  constructor(
    private readonly script: string,
    locate: (signal: AbortSignal) => Promise<ModelFile>,
    private readonly timings = TIMINGS,
  ) {
    this.file = new SharedAnswer(locate, () => true);
  }

  async name(signal?: AbortSignal): Promise<string> {
    return (await this.file.get(signal)).name;
  }

  async chat(request: ChatRequest): Promise<ChatReply> {
    const { signal } = request;
    const { path } = await this.file.get(signal);
    signal?.throwIfAborted();
    const turn = this.queue.then(() => this.run(path, request));
    this.queue = turn.catch(() => undefined);
    // The caller is let go at once. The next request waits until the process has really stopped writing.
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(signal?.reason as Error);
      signal?.addEventListener("abort", cancel);
      void turn.then(resolve, reject).finally(() => signal?.removeEventListener("abort", cancel));
    });
  }

  /** Frees the memory. A later request loads the model again. */
  unload(): void {
    this.process?.stop();
  }

  private async run(path: string, request: ChatRequest): Promise<ChatReply> {
    request.signal?.throwIfAborted();
    clearTimeout(this.idle);
    if (!this.process?.isAlive) this.process = new ModelProcess(this.script, path);
    try {
      return await this.process.chat(request, this.timings.cancel);
    } finally {
      this.idle = setTimeout(() => this.unload(), this.timings.idle).unref();
    }
  }
}
