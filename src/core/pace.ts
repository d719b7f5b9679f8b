import { setImmediate } from "node:timers/promises";

const SLICE_MILLISECONDS = 15;

/** A function to await in a long loop. It lets the event loop turn now and then, and throws once cancelled. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since > SLICE_MILLISECONDS) {
      await setImmediate();
      since = performance.now();
    }
    signal?.throwIfAborted();
  };
}
