import type { Rule } from "../rule";
import { findSecrets } from "../secrets";

/** Enough to find it by, and too little to use. */
const SHOWN = 4;

export const secret: Rule = {
  name: "secret",
  severity: "warning",
  *check({ text }) {
    const [found] = findSecrets(text);
    if (!found) return;
    const opening = text.slice(found.start, Math.min(found.start + SHOWN, (found.start + found.end) / 2));
    yield { message: `The task holds what looks like ${found.what} ("${opening}…"). A trained model can repeat it.` };
  },
};
