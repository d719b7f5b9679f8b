import { type Action, canAccept, type FromPanel, type PanelState, type ToPanel } from "../src/protocol";

/**
 * Which state is on the screen. After a decision in a review it shows the next draft without waiting for the editor,
 * and the editor's answer then has the last word: a decision that could not be saved brings its draft back.
 */
export class Display {
  private shown?: PanelState;
  private upcoming?: { after: string; state?: PanelState };
  /** An action is on its way, so what is shown may be about to change. */
  private isUnanswered = false;
  private isAhead = false;

  constructor(
    private readonly post: (message: FromPanel) => void,
    private readonly draw: (state: PanelState) => void,
  ) {}

  receive(message: ToPanel): void {
    // Until the editor has caught up, its news is about the draft that has gone.
    if (this.isAhead && message.type !== "caughtUp") return;
    if (message.type === "upcoming") return void (this.upcoming = message);
    this.isAhead = this.isUnanswered = false;
    this.draw((this.shown = message.state));
  }

  act(draftId: string, action: Action): void {
    const next = this.leavesDraft(action) && this.upcoming?.after === draftId ? this.upcoming.state : undefined;
    this.post({ type: "action", draftId, action, isAhead: next !== undefined });
    this.isUnanswered = true;
    if (!next) return;
    this.isAhead = true;
    this.upcoming = undefined;
    this.draw((this.shown = next));
  }

  private leavesDraft({ type }: Action): boolean {
    const { shown } = this;
    if (this.isUnanswered || shown?.draftsLeft === undefined || shown.status !== "open" || shown.busy) return false;
    return type === "accept" ? canAccept(shown) : type === "discard" || type === "skip";
  }
}
