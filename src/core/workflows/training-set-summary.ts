import { plural } from "../task/text";
import { LEFT_OUT_KINDS } from "./screening";
import type { Selection } from "./training-set";

export const EXAMPLES_SHOWN = 3;

/** The split, what was left out, and every warning, one to a line. */
export function describeTrainingSet({ counts, splitBy, leftOut, secrets, audit, warnings }: Selection): string[] {
  const held = counts.validation > 0 ? `${counts.validation.toLocaleString("en")} for validation, by ${splitBy}` : "";
  const lines = [`Split: ${plural(counts.train, "task")} for training and ${held || "none for validation"}.`];
  for (const [kind, label] of Object.entries(LEFT_OUT_KINDS)) {
    const ofKind = leftOut.filter((entry) => entry.kind === kind);
    if (ofKind.length > 0) lines.push(`Left out: ${plural(ofKind.length, "line")} ${label}.`);
    lines.push(...ofKind.slice(0, EXAMPLES_SHOWN).map(({ line, reason }) => `  Line ${line}: ${reason}`));
  }
  if (secrets.length > 0)
    lines.push(`SECRETS: ${plural(secrets.length, "possible secret")} that nobody has dismissed.`);
  lines.push(...secrets.slice(0, EXAMPLES_SHOWN).map(({ line, message }) => `  Line ${line}: ${message}`));
  if (audit.isSample) lines.push(`The blind rules were tried on ${audit.basis}.`);
  return [...lines, ...warnings.map((warning) => `Warning: ${warning}`)];
}
