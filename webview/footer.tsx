import type { VNode } from "preact";
import { isError } from "../src/core/task/finding";
import { placeOf } from "../src/core/task/place";
import { plural } from "../src/core/task/text";
import { canAccept, type PanelState } from "../src/protocol";
import type { Act } from "./host";
import { Button, ProgressRing } from "./toolkit";

export type View = "edit" | "try" | "prompt";

interface Props {
  state: PanelState;
  act: Act;
  view: View;
  toggle: (view: View) => void;
}

const COMMAND = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl+";

function discardLabel({ draft, draftsLeft }: PanelState): string {
  if (draftsLeft === undefined) return draft.replaces ? "Remove" : "Discard";
  return draft.replaces ? "Drop edit" : "Reject";
}

function Decisions({ state, act, view, toggle }: Props): VNode {
  const { draft, findings, canUndo } = state;
  const hasOptions = draft.choices.length > 1;
  return (
    <>
      <Button
        kind="primary"
        isDecision
        disabled={!canAccept(state)}
        title={findings.find(isError)?.message ?? `Write to ${state.datasetName} (${COMMAND}Enter)`}
        onClick={() => act({ type: "accept" })}
      >
        {draft.replaces ? "Save" : "Accept"}
      </Button>
      <Button disabled={!hasOptions} title="With the answer hidden (T)" onClick={() => toggle("try")}>
        {view === "try" ? "Back to editing" : "Try it"}
      </Button>
      <Button disabled={!hasOptions} title="The exact text that the student gets (P)" onClick={() => toggle("prompt")}>
        {view === "prompt" ? "Back to editing" : "Student prompt"}
      </Button>
      <Button
        disabled={!draft.passage}
        title="Ask the model for a new task on this passage"
        onClick={() => act({ type: "propose", keepSpan: !hasOptions && draft.span !== undefined })}
      >
        {hasOptions ? "Propose again" : "Propose"}
      </Button>
      <span class="trailing">
        <Button
          kind="quiet"
          disabled={!canUndo}
          title={`Undo the last change (${COMMAND}Z)`}
          onClick={() => act({ type: "undo" })}
        >
          Undo
        </Button>
        <Button kind="quiet" isDecision onClick={() => act({ type: "discard" })}>
          {discardLabel(state)}
        </Button>
        {state.draftsLeft !== undefined && (
          <Button kind="quiet" isDecision onClick={() => act({ type: "skip" })}>
            Skip
          </Button>
        )}
      </span>
    </>
  );
}

function Decided({ state, act }: Props): VNode {
  return (
    <>
      <Button isDecision title={`${COMMAND}Z`} onClick={() => act({ type: "undo" })}>
        Undo
      </Button>
      {state.status === "accepted" && (
        <Button isDecision onClick={() => act({ type: "openDataset" })}>
          Open dataset
        </Button>
      )}
    </>
  );
}

function Waiting({ act }: Props): VNode {
  return (
    <>
      <ProgressRing />
      <Button title="Escape" onClick={() => act({ type: "cancel" })}>
        Cancel
      </Button>
    </>
  );
}

/** The last is for a screen reader alone, in place of a glance at the task. */
function statusOf({ busy, status, datasetName, taskCount, draft, findings }: PanelState): string {
  if (busy) return `${busy}…`;
  if (status === "accepted") return `✓ Accepted. ${datasetName} has ${plural(taskCount, "task")}.`;
  if (status === "discarded") return "Discarded.";
  if (!draft.span) return "";
  const origin = draft.source.path ? draft.source.path + placeOf(draft.source) : "a task";
  const errors = findings.filter(isError).length;
  const counts = `${plural(errors, "error")} and ${plural(findings.length - errors, "warning")}`;
  return `Ready: ${origin}, with ${plural(draft.choices.length, "option")}, ${counts}.`;
}

/** Always in view: what is happening, what went wrong, and what can be decided. */
export function Footer(props: Props): VNode {
  const { state, act } = props;
  const { notice, busy } = state;
  const Actions = busy ? Waiting : state.status === "open" ? Decisions : Decided;
  return (
    <footer tabIndex={-1}>
      {notice && (
        <div class={`notice ${notice.severity}`} role="alert">
          <span>{notice.text}</span>
          {notice.remedy && <Button onClick={() => act({ type: "remedy" })}>{notice.remedy}</Button>}
        </div>
      )}
      {state.draftsLeft !== undefined && (
        <div class="hint keys">
          {state.draftsLeft > 0 ? `${plural(state.draftsLeft, "draft")} left.` : "No more drafts for now."}
          {["Accept", "Reject", "Edit", "Skip", "Undo"].map((action) => (
            <span>
              <kbd>{action.charAt(0)}</kbd> {action.toLowerCase()}
            </span>
          ))}
        </div>
      )}
      <div class="actions">
        <span class={Actions === Decisions ? "unseen" : `outcome ${state.status}`} role="status">
          {statusOf(state)}
        </span>
        <Actions {...props} />
      </div>
    </footer>
  );
}
