import type { ChatRequest } from "./chat";
import { ReplyBuilder, type Completion } from "./reply";

export interface Listener extends Pick<ChatRequest, "onText" | "onWait"> {
  signal: AbortSignal;
  /** Called whenever the answer, or the thinking, has grown. */
  onProgress: () => void;
}

/** An answer that is arriving. */
export interface Answer {
  /** Hands over each chunk, and resolves to whether the server marked the end. */
  read(onEvent: (event: unknown) => void): Promise<boolean>;
  /** Ends the reading. Hanging up is also what makes a server stop generating. */
  hangUp(): void;
}

/** Reads one answer, telling the listener of its progress. */
export async function readAnswer(
  answer: Answer,
  maxTokens: number,
  { signal, onText, onWait, onProgress }: Listener,
  afterFinishMs: number,
): Promise<Completion> {
  const reply = new ReplyBuilder(maxTokens);
  let lingering: NodeJS.Timeout | undefined;
  let shown: string | undefined;
  let listenerFault: { error: unknown } | undefined;

  function show(): void {
    // Finding the answer means reading all of it again, which only a watcher needs more than once.
    if (!onText && (shown !== undefined || !onWait)) return;
    const text = reply.answerSoFar();
    if (text === shown) return;
    if (text || shown) onText?.(text);
    if (!text) onWait?.("The model is thinking");
    shown = text;
  }

  function take(event: unknown): void {
    const before = reply.length;
    reply.add(event);
    try {
      if (reply.length > before) {
        onProgress();
        show();
      }
    } catch (error) {
      listenerFault = { error };
    }
    if (listenerFault || reply.overlong) answer.hangUp();
    else if (reply.finished) lingering ??= setTimeout(() => answer.hangUp(), afterFinishMs);
  }

  try {
    const whole = await answer.read(take).catch((error: unknown) => {
      // After the finish reason only token counts remain, which are not worth a second request.
      if (reply.finished) return true;
      throw error;
    });
    signal.throwIfAborted();
    if (listenerFault) throw listenerFault.error;
    return reply.build(whole);
  } finally {
    clearTimeout(lingering);
  }
}
