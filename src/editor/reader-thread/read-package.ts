import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { original } from "../../core/documents/mapped-text";
import type * as inThisThread from "../../core/documents/read-package";
import { GooseError } from "../../core/errors";
import type { Order, Outcome } from "./worker";

/**
 * The build puts this in place of the core's reader in the extension. All extensions share one thread and one set
 * of globals, and pdf.js would both stall the first for seconds and trip over the second.
 */
export const readPackage: typeof inThisThread.readPackage = async (kind, bytes, signal) => {
  // This code is in dist/parts.
  const worker = new Worker(join(__dirname, "..", "reader.js"), { workerData: { kind, bytes } satisfies Order });
  try {
    const [outcome] = (await once(worker, "message", { signal })) as [Outcome];
    if ("fault" in outcome) throw new (outcome.isExpected ? GooseError : Error)(outcome.fault);
    return { ...outcome.document, ...original(outcome.document.text) };
  } finally {
    void worker.terminate();
  }
};
