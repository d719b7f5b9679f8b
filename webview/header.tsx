import type { VNode } from "preact";
import { type Domain, DOMAINS } from "../src/core/task/domain";
import { placeOf } from "../src/core/task/place";
import { MAX_OPTIONS, MIN_OPTIONS } from "../src/core/task/row";
import type { PanelState } from "../src/protocol";
import type { Act } from "./host";
import { Badge, Button } from "./toolkit";

const OPTION_COUNTS = Array.from({ length: MAX_OPTIONS - MIN_OPTIONS + 1 }, (_, index) => MIN_OPTIONS + index);

export function Header({
  state: { draft, bookmark },
  act,
  locked,
}: {
  state: PanelState;
  act: Act;
  locked: boolean;
}): VNode {
  const { path, section } = draft.source;
  return (
    <header>
      <h1 class="unseen">Golden Goose task</h1>
      <div class="origin">
        {bookmark.documentUri ? (
          <Button
            kind="quiet"
            title={`Show in the document${section ? `: ${section}` : ""}`}
            onClick={() => act({ type: "reveal" })}
          >
            {path?.split("/").at(-1) ?? "Unsaved text"}
            {placeOf(draft.source)}
          </Button>
        ) : (
          <span class="hint">
            {path ? path + placeOf(draft.source) : draft.replaces ? "No source" : "Written by hand"}
          </span>
        )}
        {!draft.verbatim && draft.source.hash && <Badge>Not verbatim</Badge>}
      </div>
      <select
        aria-label="Domain"
        title="The field, which sets the model's guidance and the student's framing"
        disabled={locked}
        value={draft.domain}
        onChange={(event) =>
          act({ type: "edit", edit: { kind: "setDomain", domain: event.currentTarget.value as Domain } })
        }
      >
        {DOMAINS.map((domain) => (
          <option value={domain}>{domain.charAt(0).toUpperCase() + domain.slice(1)}</option>
        ))}
      </select>
      <select
        aria-label="Number of options"
        disabled={locked}
        value={draft.optionCount}
        onChange={(event) =>
          act({ type: "edit", edit: { kind: "setOptionCount", count: Number(event.currentTarget.value) } })
        }
      >
        {OPTION_COUNTS.map((count) => (
          <option value={count}>{count} options</option>
        ))}
      </select>
    </header>
  );
}
