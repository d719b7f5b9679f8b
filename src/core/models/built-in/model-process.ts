import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { type ChatReply, type ChatRequest, ModelError } from "../chat";
import type { FromProcess, ToProcess } from "./messages";

const LAST_WORDS = 300;

/** The child process that holds a model, seen from outside. It takes one request at a time. */
export class ModelProcess {
  private readonly child: ChildProcess;
  private readonly ended: Promise<string>;
  private isLoaded = false;
  private errorOutput = "";
  isAlive = true;

  constructor(script: string, modelPath: string) {
    // The desktop editor's program is Electron. The runtime will not load if CI is anything but true or false.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1", CI: undefined };
    this.child = fork(script, [modelPath], { env, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
    this.child.stderr?.on("data", (chunk) => (this.errorOutput = `${this.errorOutput}${chunk}`.slice(-LAST_WORDS)));
    (this.child.stderr as Socket | null)?.unref();
    this.ended = once(this.child, "exit")
      .then(([code, signal]) => String(signal ?? `exit code ${code}`), String)
      .finally(() => (this.isAlive = false));
  }

  /** After a cancel, this settles once the process is free again, or has been ended for taking too long. */
  async chat({ signal, onText, onWait, ...request }: ChatRequest, cancelMs: number): Promise<ChatReply> {
    let deadline: NodeJS.Timeout | undefined;
    const cancel = (): void => {
      this.send({ type: "cancel" });
      deadline = setTimeout(() => this.stop(), cancelMs);
    };
    const answer = new Promise<ChatReply>((resolve, reject) => {
      this.child.on("message", (message: FromProcess) => {
        if (message.type === "reply") resolve(message.reply);
        else if (message.type === "failure") reject(new ModelError(message.fault, message.message));
        else if (signal?.aborted) return;
        else if (message.type === "text") onText?.(message.text);
        else if (!this.isLoaded) {
          this.isLoaded = true;
          onWait?.("The built-in model is writing");
        }
      });
    });
    signal?.addEventListener("abort", cancel);
    this.keepParentAlive(true);
    if (!this.isLoaded) onWait?.("Loading the built-in model");
    this.send({ type: "chat", request });
    try {
      return await Promise.race([answer, this.ended.then((how) => Promise.reject(this.crash(how)))]);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", cancel);
      this.child.removeAllListeners("message");
      this.keepParentAlive(false);
      if (!this.isLoaded) this.stop();
    }
  }

  stop(): void {
    this.isAlive = false;
    this.child.kill("SIGKILL");
  }

  private send(message: ToProcess): void {
    // A process that cannot be reached has ended, which is reported as such.
    this.child.send(message, () => undefined);
  }

  private keepParentAlive(isBusy: boolean): void {
    for (const handle of [this.child, this.child.channel]) handle?.[isBusy ? "ref" : "unref"]();
  }

  private crash(how: string): ModelError {
    const words = this.errorOutput.replace(/[\s\p{Cc}]+/gu, " ").trim();
    return new ModelError(
      this.isLoaded ? "server" : "model",
      `The built-in model stopped (${how}), perhaps for lack of memory. Nothing was lost. Try again, close other ` +
        `programs, or choose a smaller model. If the graphics driver is at fault, set NODE_LLAMA_CPP_GPU=false.${words && ` It said: "${words}"`}`,
    );
  }
}
