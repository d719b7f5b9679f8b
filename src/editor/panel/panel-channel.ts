import { type Action, fromPanelSchema, type PanelState, type ToPanel } from "../../protocol";

interface Owner {
  state(): PanelState | undefined;
  /** Settles when the action's outcome is in `state`. */
  perform(draftId: string, action: Action): Promise<void>;
  complain(problem: unknown): void;
}

/** The editor's end of the messages to and from one page of the task panel. */
export class PanelChannel {
  /** Each message costs the editor's window time, so what the page already knows is not sent again. */
  private sent: { state?: string; upcoming?: string } = {};
  private catchingUp: Promise<void> = Promise.resolve();
  /** For a page that was still loading when it was sent. */
  private upcoming?: ToPanel;
  private isBehind = false;

  constructor(
    private readonly post: (message: ToPanel) => unknown,
    private readonly owner: Owner,
  ) {}

  receive(raw: unknown): void {
    const { data: message, error } = fromPanelSchema.safeParse(raw);
    if (!message)
      return this.owner.complain(new Error(`The panel sent a message that makes no sense: ${error.message}`));
    if (message.type === "ready") {
      const { upcoming } = this;
      this.sent = {};
      this.sendState();
      return upcoming && this.send("upcoming", upcoming, upcoming);
    }
    // What is done to a draft that was shown ahead waits until that draft is the open one here too.
    const done = this.catchingUp
      .then(() => this.owner.perform(message.draftId, message.action))
      .catch((problem: unknown) => this.owner.complain(problem));
    if (!message.isAhead) return;
    this.isBehind = true;
    this.catchingUp = done.then(() => {
      this.isBehind = false;
      this.sent = {};
      this.sendState("caughtUp");
    });
  }

  sendState(type: "state" | "caughtUp" = "state"): void {
    const state = this.owner.state();
    if (state) this.send("state", { type, state }, state);
  }

  /** Tells the page which draft follows this one in the review, if any does. */
  sendUpcoming(after: string, state: PanelState | undefined): void {
    this.upcoming = { type: "upcoming", after, state };
    this.send("upcoming", this.upcoming, this.upcoming);
  }

  private send(topic: "state" | "upcoming", message: ToPanel, news: unknown): void {
    const json = JSON.stringify(news);
    if (this.isBehind || json === this.sent[topic]) return;
    this.sent[topic] = json;
    this.post(message);
  }
}
