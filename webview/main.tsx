import "./no-eval";
import "katex/dist/katex.css";
import "./panel.css";
import "./rich-text/rich-text.css";
import { render } from "preact";
import { actOn, listen } from "./host";
import { Panel } from "./panel";

const root = document.body.appendChild(document.createElement("div"));

listen((state) => render(<Panel key={state.draft.id} state={state} act={actOn(state.draft.id)} />, root));
