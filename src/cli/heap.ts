import { setFlagsFromString } from "node:v8";

/** A batch holds little but runs for days, and V8 would let its garbage grow to several times that. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=40");
}
