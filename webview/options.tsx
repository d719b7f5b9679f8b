import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isRight } from "../src/core/task/compose";
import { type Draft, isFreeForm, optionsOf, sparesOf } from "../src/core/task/draft";
import type { Finding } from "../src/core/task/finding";
import { letterOf } from "../src/core/task/row";
import { plural } from "../src/core/task/text";
import { Editable } from "./editable";
import { Findings } from "./findings";
import { OptionText } from "./fragment";
import type { Act } from "./host";
import { AddWrong, PivotCard, RowActions } from "./pivots";
import { Button } from "./toolkit";

interface Props {
  draft: Draft;
  findings: readonly Finding[];
  act: Act;
}

function OptionList({ draft, findings, act }: Props): VNode {
  const isFree = isFreeForm(draft);
  const texts = optionsOf(draft);
  return (
    <ul class="options">
      {draft.choices.map((choice, option) => (
        <li key={option} class={isRight(choice) ? "row right" : "row"}>
          <span class="tag letter">
            {letterOf(option)}
            {isRight(choice) && (
              <span role="img" aria-label="the right answer">
                {" "}
                ✓
              </span>
            )}
          </span>
          <div class="field">
            <Editable
              label={`option ${letterOf(option)}`}
              text={texts[option] ?? ""}
              placeholder={isRight(choice) ? "Write the right answer" : undefined}
              live={isFree}
              onChange={(text) => act({ type: "edit", edit: { kind: "setOption", option, text } })}
            >
              <OptionText draft={draft} choice={choice} />
            </Editable>
            {isFree && (
              <Findings act={act} findings={findings.filter((finding) => finding.options?.at(-1) === option)} />
            )}
          </div>
          {isFree && !isRight(choice) && (
            <RowActions name={`option ${letterOf(option)}`} pivot={0} phrase={(choice[0] ?? 1) - 1} act={act} />
          )}
        </li>
      ))}
    </ul>
  );
}

function Grid(props: Props): VNode {
  const { draft, findings, act } = props;
  const [showsAll, setShowsAll] = useState(false);
  return (
    <>
      <div class="span">
        <OptionText draft={draft} choice={[]} />
      </div>
      <Findings act={act} findings={findings.filter((finding) => finding.options)} />
      {draft.pivots.map((pivot, index) => (
        <PivotCard key={pivot.at} draft={draft} pivot={pivot} index={index} act={act} />
      ))}
      <details onToggle={(event) => setShowsAll(event.currentTarget.open)}>
        <summary>
          All {plural(draft.choices.length, "option")}; the answer is {letterOf(draft.choices.findIndex(isRight))}
        </summary>
        <p class="hint">Editing a whole option unties the task from its pivots.</p>
        {showsAll && <OptionList {...props} />}
      </details>
    </>
  );
}

function FreeForm(props: Props): VNode {
  const spares = sparesOf(props.draft, 0).length;
  return (
    <>
      <OptionList {...props} />
      <div class="actions">
        <AddWrong {...props} index={0} />
        {spares > 0 && <span class="hint">{plural(spares, "spare")} in reserve</span>}
      </div>
    </>
  );
}

/** The hidden span and the ways of getting it wrong. */
export function Options(props: Props & { hasDocument: boolean }): VNode {
  const { draft, act, hasDocument } = props;
  const count = draft.choices.length;
  return (
    <section aria-labelledby="options" tabIndex={-1}>
      <div class="heading">
        <h2 id="options">{draft.span && isFreeForm(draft) ? "Options" : "Hidden span"}</h2>
        {hasDocument && (
          <Button
            kind="quiet"
            title="Hides the text that is selected in the document"
            onClick={() => act({ type: "useSelection", as: "span" })}
          >
            Span from selection
          </Button>
        )}
        {hasDocument && draft.span && (
          <Button
            kind="quiet"
            title="Varies the phrase that is selected in the document"
            onClick={() => act({ type: "useSelection", as: "pivot" })}
          >
            Pivot from selection
          </Button>
        )}
      </div>
      {!draft.span ? (
        <p class="hint">
          Nothing is hidden yet.{" "}
          {hasDocument
            ? "Select the key step in the document, then choose Span from selection."
            : "Put [MASK] in the passage."}
        </p>
      ) : isFreeForm(draft) ? (
        <FreeForm {...props} />
      ) : (
        <Grid {...props} />
      )}
      {count > 1 && count < draft.optionCount && (
        <p class="hint">
          The task has {count} of its {draft.optionCount} options. Add wrong answers, or accept it as it is.
        </p>
      )}
    </section>
  );
}
