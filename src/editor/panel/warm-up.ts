import { setImmediate as yieldToOthers } from "node:timers/promises";
import { formatOfLanguage } from "../../core/documents/formats";
import { readText } from "../../core/documents/read";

/** Code is loaded on first use. These are the largest parts that stand between a selection and its request. */
const STEPS: (() => unknown)[] = [
  () => readText("# A title\n\nSome *text*.", formatOfLanguage("markdown", "")),
  () => import("../../core/models/transport"),
  // Node loads all of its HTTP client's classes at the first use of one.
  () => new Response(null),
];

/** Spares a window's first proposal that wait. It opens no document and sends nothing. */
export async function warmUp(): Promise<void> {
  for (const step of STEPS) {
    await step();
    await yieldToOthers();
  }
}
