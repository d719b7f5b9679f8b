import { type Action, type Bookmark, type FromPanel, type PanelState, toPanelSchema } from "../src/protocol";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void; setState(state: Bookmark): void };

const editor = acquireVsCodeApi();

export type Act = (action: Action) => void;

export function actOn(draftId: string): Act {
  return (action) => editor.postMessage({ type: "action", draftId, action });
}

export function listen(onState: (state: PanelState) => void): void {
  window.addEventListener("message", ({ data }) => {
    const message = toPanelSchema.safeParse(data).data;
    if (!message) return;
    onState(message.state);
    editor.setState(message.state.bookmark);
  });
  editor.postMessage({ type: "ready" });
}
