import { parentPort, workerData } from "node:worker_threads";
import type { CleanDocument } from "../../core/documents/document";
import type { PackageKind } from "../../core/documents/formats";
import { readPackage } from "../../core/documents/read-package";
import { GooseError, messageOf } from "../../core/errors";

export interface Order {
  kind: PackageKind;
  bytes: Uint8Array;
}

/** Functions cannot cross threads, and a package's map is the identity anyway. */
export type Outcome =
  { document: Omit<CleanDocument, "toSource" | "fromSource"> } | { fault: string; isExpected: boolean };

async function read({ kind, bytes }: Order): Promise<Outcome> {
  try {
    const { toSource, fromSource, ...document } = await readPackage(
      kind,
      Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
    );
    return { document };
  } catch (error) {
    return { fault: messageOf(error), isExpected: error instanceof GooseError };
  }
}

void read(workerData as Order).then((outcome) => parentPort?.postMessage(outcome));
