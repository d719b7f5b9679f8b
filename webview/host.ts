import { type Action, type Bookmark, type FromPanel, type PanelState, toPanelSchema } from "../src/protocol";
import { Display } from "./display";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void; setState(state: Bookmark): void };

const editor = acquireVsCodeApi();

export type Act = (action: Action) => void;

export function listen(onState: (state: PanelState, act: Act) => void): void {
  const display: Display = new Display(
    (message) => editor.postMessage(message),
    (state) => {
      onState(state, (action) => display.act(state.draft.id, action));
      editor.setState(state.bookmark);
    },
  );
  window.addEventListener("message", ({ data }) => {
    const message = toPanelSchema.safeParse(data).data;
    if (message) display.receive(message);
  });
  editor.postMessage({ type: "ready" });
}
