import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { PanelChannel } from "../../../src/editor/panel/panel-channel";
import type { Action, PanelState, ToPanel } from "../../../src/protocol";
import { Display } from "../../../webview/display";

const stateOf = (id: string, changes = {}) =>
  ({
    draft: { id, span: { start: 0, end: 1 } },
    status: "open",
    findings: [],
    draftsLeft: 2,
    ...changes,
  }) as PanelState;

/** A page that shows draft a and knows of b, joined to an editor whose actions end when the test says so. */
function review(first = stateOf("a")) {
  const editor = { state: first, asked: [] as string[], problems: [] as unknown[] };
  const waiting: PromiseWithResolvers<void>[] = [];
  const drawn: PanelState[] = [];
  const sent: ToPanel[] = [];
  const display = new Display(
    (message) => channel.receive(message),
    (state) => drawn.push(state),
  );
  const channel = new PanelChannel((message) => (sent.push(message), display.receive(message)), {
    state: () => editor.state,
    perform(draftId, { type }) {
      editor.asked.push(`${type} ${draftId} at ${editor.state.draft.id}`);
      return new Promise((resolve, reject) => waiting.push({ resolve, reject } as PromiseWithResolvers<void>));
    },
    complain: (problem) => editor.problems.push(problem),
  });
  channel.sendState();
  channel.sendUpcoming("a", stateOf("b"));
  return {
    ...{ editor, channel, display, drawn, sent },
    shown: () => drawn.map(({ draft }) => draft.id).join(""),
    press: (type: string) => display.act(drawn.at(-1)!.draft.id, { type } as Action),
    async finish(outcome: PanelState | Error) {
      await settle();
      if (outcome instanceof Error) waiting.shift()!.reject(outcome);
      else {
        editor.state = outcome;
        channel.sendState();
        waiting.shift()!.resolve();
      }
      await settle();
    },
  };
}

test.each(["accept", "discard", "skip"])(
  "%s shows the next draft at once, and old news does not undo that",
  async (type) => {
    const { press, shown, display, finish } = review();
    press(type);
    expect(shown()).toBe("ab");
    display.receive({ type: "state", state: stateOf("a", { status: "accepted" }) });
    await finish(stateOf("b"));
    expect(shown()).toBe("abb");
  },
);

test("a decision that could not be saved brings its draft back, with the reason", async () => {
  const { press, drawn, finish } = review();
  const refused = stateOf("a", { notice: { severity: "error", text: "The disk is full." } });
  press("accept");
  await finish(refused);
  expect(drawn.at(-1)).toEqual(refused);
});

test("an unexpected fault is reported, and brings back a draft that has not changed", async () => {
  const { press, shown, editor, finish } = review();
  press("accept");
  await finish(new Error("a bug"));
  expect([shown(), editor.problems]).toEqual(["aba", [new Error("a bug")]]);
});

test("a second decision waits until the first is saved, and names the draft that was seen", async () => {
  const { press, shown, editor, finish } = review();
  press("accept");
  press("discard");
  await settle();
  expect([shown(), editor.asked]).toEqual(["ab", ["accept a at a"]]);
  await finish(stateOf("b"));
  expect(editor.asked).toEqual(["accept a at a", "discard b at b"]);
});

test.each([
  ["has an error", stateOf("a", { findings: [{ severity: "error" }] })],
  ["waits for a model", stateOf("a", { busy: "Judging" })],
  ["is not in a review", stateOf("a", { draftsLeft: undefined })],
  ["is not the one that the next was named for", stateOf("c")],
])("the page stays on a draft that %s", (_, state) => {
  const { press, drawn } = review(state);
  press("accept");
  expect(drawn).toEqual([state]);
});

test("the page stays when an edit is unanswered, or the next draft has gone", () => {
  const [edited, alone] = [review(), review()];
  edited.press("easier");
  alone.channel.sendUpcoming("a", undefined);
  for (const { press } of [edited, alone]) press("accept");
  expect([edited.shown(), alone.shown()]).toEqual(["a", "a"]);
});

test("nothing is sent twice, except to a page that has just loaded", () => {
  const { channel, sent, editor } = review();
  channel.sendState();
  channel.sendUpcoming("a", stateOf("b"));
  channel.receive({ type: "nonsense" });
  expect([sent.length, editor.problems.length]).toEqual([2, 1]);
  channel.receive({ type: "ready" });
  expect(sent.slice(2)).toEqual(sent.slice(0, 2));
});
