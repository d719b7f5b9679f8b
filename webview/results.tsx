import type { VNode } from "preact";
import type { Draft } from "../src/core/task/draft";
import { isRight } from "../src/core/task/compose";
import type { PanelState } from "../src/protocol";
import { OptionText } from "./fragment";
import type { Act } from "./host";
import { Button } from "./toolkit";

type Outcome = NonNullable<PanelState["results"]>["outcomes"][number];

const NO_PICK: Record<string, string> = {
  none: "No letter in a box, which earns 0",
  "cut off": "Cut off at the token limit; not counted",
  failed: "Failed on the server; not counted",
};

/** Opens to the option that drew the student, and the reasoning that led there. */
function Pick({
  draft,
  outcome: { outcome, count, reply },
  total,
}: {
  draft: Draft;
  outcome: Outcome;
  total: number;
}): VNode {
  const choice = outcome in NO_PICK ? undefined : draft.choices[outcome.charCodeAt(0) - 65];
  const wrongPhrases = draft.pivots.flatMap((pivot, index) => pivot.wrong[(choice?.[index] ?? 0) - 1] ?? []);
  const isKey = choice !== undefined && isRight(choice);
  return (
    <details class={isKey ? "pick-count right" : "pick-count"}>
      <summary>
        <progress value={count} max={total} aria-hidden="true" />
        <span class="count">{count}×</span>
        <span class="what">
          {NO_PICK[outcome] ?? `${outcome}: ${isKey ? "the right answer" : wrongPhrases.join("; ")}`}
        </span>
      </summary>
      {choice && <OptionText draft={draft} choice={choice} />}
      <pre class="prompt">{reply ?? "The reply was not kept."}</pre>
    </details>
  );
}

/** What models make of the task, and the ways to change its difficulty. */
export function Results({ state: { draft, results }, act }: { state: PanelState; act: Act }): VNode {
  const total = results?.outcomes.reduce((sum, { count }) => sum + count, 0) ?? 0;
  const button = (type: "judge" | "measure" | "harder" | "easier", text: string, title: string): VNode => (
    <Button kind="quiet" title={title} onClick={() => act({ type })}>
      {text}
    </Button>
  );
  return (
    <section aria-labelledby="checks" tabIndex={-1}>
      <div class="heading">
        <h2 id="checks">Checks</h2>
        {button("judge", "Judge", "Ask a model whether any wrong answer is also right, or nonsense")}
        {button("measure", "Measure", "Have the student model try the task")}
        {button("harder", "Make harder", "More options, another pivot, or subtler phrases")}
        {button("easier", "Make easier", "Fewer options")}
      </div>
      {!results && (
        <p class="hint">
          {(draft.measurements ?? draft.judgement)
            ? "The task has changed since it was checked."
            : "No model has checked that the wrong answers are really wrong."}
        </p>
      )}
      <div aria-live="polite">
        {results?.remarks.map((remark) => (
          <p class="remark">{remark}</p>
        ))}
      </div>
      {results?.outcomes.map((outcome) => (
        <Pick key={outcome.outcome} draft={draft} outcome={outcome} total={total} />
      ))}
    </section>
  );
}
