import { isTextArea } from "./toolkit";

const PAUSE_MS = 1000;

let latest: { draftId: string; at: number } | undefined;

/**
 * Whether a key goes on with text whose field has gone, because another draft has taken the screen. Its letters must not
 * count as decisions. Call it for every key.
 */
export function isStrayTyping({ target, key, timeStamp }: KeyboardEvent, draftId: string): boolean {
  if (isTextArea(target)) {
    latest = key === "Enter" || key === "Escape" ? undefined : { draftId, at: timeStamp };
    return false;
  }
  if (!latest || latest.draftId === draftId || timeStamp > latest.at + PAUSE_MS) return false;
  latest.at = timeStamp;
  return true;
}
