import { ModelError, type ChatRequest } from "./chat";
import { ReplyBuilder, type Completion } from "./reply";
import { describeDuration, type Timings } from "./timings";

type Listener = Pick<ChatRequest, "signal" | "onText" | "onWait">;

/** Reads one answer, telling the listener of its progress and of every long silence. */
export async function readAnswer(
  open: (signal: AbortSignal) => AsyncGenerator<unknown, boolean>,
  maxTokens: number,
  { signal, onText, onWait }: Listener,
  timings: Timings,
): Promise<Completion> {
  signal?.throwIfAborted();
  const reply = new ReplyBuilder(maxTokens);
  const connection = new AbortController();
  const cancel = (): void => connection.abort(signal?.reason);
  signal?.addEventListener("abort", cancel);

  let silence = 0;
  const watch = setInterval(() => {
    silence += timings.notice;
    if (silence >= timings.silence) connection.abort(silentTooLong(silence));
    else onWait?.(`Waiting for the model (${describeDuration(silence)})`);
  }, timings.notice);
  let lingering: NodeJS.Timeout | undefined;
  let shown: string | undefined;

  function noteProgress(): void {
    silence = 0;
    watch.refresh();
    const text = onText || onWait ? reply.answerSoFar() : "";
    if (text === shown) return;
    if (text || shown) onText?.(text);
    if (!text) onWait?.("The model is thinking");
    shown = text;
  }

  try {
    const events = open(connection.signal);
    for (;;) {
      const next = await events.next().catch((error: unknown) => {
        // After the finish reason only token counts remain, which are not worth a second request.
        if (reply.finished) return { done: true, value: true } as const;
        throw error;
      });
      signal?.throwIfAborted();
      if (next.done) return reply.build(next.value);
      const before = reply.length;
      reply.add(next.value);
      if (reply.length > before) noteProgress();
      if (reply.overlong) return reply.build(false);
      if (reply.finished) lingering ??= setTimeout(() => connection.abort(), timings.afterFinish);
    }
  } finally {
    clearInterval(watch);
    clearTimeout(lingering);
    signal?.removeEventListener("abort", cancel);
    // Hanging up is what makes a server stop generating.
    connection.abort();
  }
}

function silentTooLong(silence: number): ModelError {
  return new ModelError(
    "server",
    `The model server sent nothing for ${describeDuration(silence)}. Restart it, or try a smaller model.`,
  );
}
