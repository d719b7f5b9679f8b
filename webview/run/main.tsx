import "../no-eval";
import "./run.css";
import { render } from "preact";
import { type FromRunPage, type RunBookmark, toRunPageSchema } from "../../src/run-protocol";
import { RunPage } from "./run-page";

declare function acquireVsCodeApi(): { postMessage(message: FromRunPage): void; setState(state: RunBookmark): void };

const editor = acquireVsCodeApi();
const root = document.body.appendChild(document.createElement("div"));

window.addEventListener("message", ({ data }) => {
  const state = toRunPageSchema.safeParse(data).data;
  if (!state) return;
  editor.setState(state.bookmark);
  render(<RunPage {...state} act={(message) => editor.postMessage(message)} />, root);
});
editor.postMessage("ready");
