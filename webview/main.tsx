import "./no-eval";
import "katex/dist/katex.css";
import "./panel.css";
import "./rich-text/rich-text.css";
import { render } from "preact";
import { listen } from "./host";
import { keepFocus } from "./keep-focus";
import { Panel } from "./panel";
import { keepScrollersReachable } from "./rich-text/scrollers";

const root = document.body.appendChild(document.createElement("div"));
keepFocus(root);
keepScrollersReachable(root);

listen((state, act) => render(<Panel state={state} act={act} />, root));
