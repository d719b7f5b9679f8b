import { setMaxListeners } from "node:events";

const WIDTH_CHECK_MS = 20;

/** How many at a time: a fixed number, or one that follows what the servers can take. */
export type Concurrency = number | (() => number);

export const widthOf = (concurrency: Concurrency): number =>
  typeof concurrency === "number" ? concurrency : concurrency();

/**
 * Works through items, several at a time, without reading ahead. The first error stops the others through the signal
 * that they are given, and is thrown once they have all ended.
 */
export async function inParallel<T>(
  items: AsyncIterable<T> | Iterable<T>,
  concurrency: Concurrency,
  outer: AbortSignal | undefined,
  work: (item: T, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(outer ? [outer] : [])]);
  setMaxListeners(0, signal);
  const running = new Set<Promise<void>>();
  let wake = (): void => undefined;
  // The width can grow long before any work ends.
  const watch = typeof concurrency === "function" ? setInterval(() => wake(), WIDTH_CHECK_MS) : undefined;
  try {
    for await (const item of items) {
      if (signal.aborted) break;
      const job: Promise<void> = work(item, signal)
        .catch((error: unknown) => stop.abort(error))
        .finally(() => {
          running.delete(job);
          wake();
        });
      running.add(job);
      while (running.size >= widthOf(concurrency)) await new Promise<void>((resolve) => (wake = resolve));
    }
  } catch (error) {
    stop.abort(error);
  }
  clearInterval(watch);
  await Promise.all(running);
  signal.throwIfAborted();
}
