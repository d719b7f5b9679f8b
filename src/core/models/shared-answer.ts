interface Attempt<T> {
  answer: Promise<T>;
  controller: AbortController;
  waiting: number;
  isKept?: boolean;
}

/** One question on behalf of many callers. Each can cancel alone; the last to leave cancels the question. */
export class SharedAnswer<T> {
  private attempt?: Attempt<T>;

  constructor(
    private readonly ask: (signal: AbortSignal) => Promise<T>,
    private readonly worthKeeping: (answer: T) => boolean,
  ) {}

  async get(signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const attempt = (this.attempt ??= this.start());
    if (attempt.isKept) return attempt.answer;
    let cancel = (): void => undefined;
    const cancelled = new Promise<never>((_, reject) => (cancel = () => reject(signal?.reason as Error)));
    signal?.addEventListener("abort", cancel);
    attempt.waiting++;
    try {
      const answer = await Promise.race([attempt.answer, cancelled]);
      attempt.isKept = this.worthKeeping(answer);
      if (!attempt.isKept) this.drop(attempt);
      return answer;
    } catch (error) {
      // While others still wait, one caller's cancelling is no reason to start again.
      if (!signal?.aborted || attempt.waiting === 1) {
        this.drop(attempt);
        attempt.controller.abort();
      }
      throw error;
    } finally {
      attempt.waiting--;
      signal?.removeEventListener("abort", cancel);
    }
  }

  forget(): void {
    this.attempt = undefined;
  }

  private start(): Attempt<T> {
    const controller = new AbortController();
    return { answer: this.ask(controller.signal), controller, waiting: 0 };
  }

  private drop(attempt: Attempt<T>): void {
    if (this.attempt === attempt) this.forget();
  }
}
