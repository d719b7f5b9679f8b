import { applyEdits, modify } from "jsonc-parser";
import type { Task } from "../task/row";

/** New values for some fields. Undefined removes a field. */
export type Patch = Partial<Record<string, unknown>>;

/** Edits the text of a row, so that other fields keep their exact form, even numbers too large for JavaScript. */
export function patchLine(line: string, patch: Patch): string {
  const json = line.trim();
  const patched = Object.entries(patch).reduce(
    (text, [field, value]) => applyEdits(text, modify(text, [field], value, {})),
    json,
  );
  return line.replace(json, () => patched);
}

/** The fields in which `after` differs from `before`. */
export function patchBetween(before: Task, after: Task): Patch {
  const fields = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const differs = (field: string): boolean => JSON.stringify(before[field]) !== JSON.stringify(after[field]);
  return Object.fromEntries(fields.filter(differs).map((field) => [field, after[field]]));
}
