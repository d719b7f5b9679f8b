import type { Draft } from "../../core/task/draft";
import type { Edit } from "../../core/task/edits";

/** Edits to one field this close together are one burst of typing, and one step to undo. */
const BURST_MS = 2000;

/** A draft and its earlier states. */
export class DraftHistory {
  private readonly earlier: Draft[] = [];
  private last?: { field: string; at: number };

  constructor(public current: Draft) {}

  get canUndo(): boolean {
    return this.earlier.length > 0;
  }

  record(draft: Draft, edit?: Edit): void {
    const field = edit && "text" in edit ? JSON.stringify({ ...edit, text: "" }) : undefined;
    const continuesBurst = field !== undefined && field === this.last?.field && Date.now() - this.last.at < BURST_MS;
    if (!continuesBurst) this.earlier.push(this.current);
    this.last = field === undefined ? undefined : { field, at: Date.now() };
    this.current = draft;
  }

  undo(): boolean {
    const previous = this.earlier.pop();
    this.current = previous ?? this.current;
    this.last = undefined;
    return previous !== undefined;
  }
}
