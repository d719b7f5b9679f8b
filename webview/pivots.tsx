import type { VNode } from "preact";
import { type Draft, isFreeForm, isInUse, pivotRange } from "../src/core/task/draft";
import type { Edit } from "../src/core/task/edits";
import type { Pivot } from "../src/core/task/row";
import { AddText, Editable } from "./editable";
import { Fragment } from "./fragment";
import type { Act } from "./host";
import { Button } from "./toolkit";

interface PivotProps {
  draft: Draft;
  pivot: Pivot;
  index: number;
  act: Act;
}

function WrongPhrase({ draft, pivot, index, act, phrase }: PivotProps & { phrase: number }): VNode {
  const text = pivot.wrong[phrase] ?? "";
  const name = `wrong phrase ${phrase + 1} of pivot ${index + 1}`;
  const isSpare = !isInUse(draft, index, phrase);
  const edit = (change: Edit): void => act({ type: "edit", edit: change });
  return (
    <li class={isSpare ? "row spare" : "row wrong"}>
      <span class="tag">{isSpare ? "Spare" : "Wrong"}</span>
      <Editable
        label={name}
        text={text}
        live
        onChange={(typed) => edit({ kind: "setPhrase", pivot: index, phrase, text: typed })}
      >
        <Fragment draft={draft} range={pivotRange(pivot, draft.span?.start)} text={text} />
      </Editable>
      <RowActions name={name} pivot={index} phrase={phrase} act={act} />
    </li>
  );
}

export function RowActions({
  name,
  pivot,
  phrase,
  act,
}: {
  name: string;
  pivot: number;
  phrase: number;
  act: Act;
}): VNode {
  return (
    <span class="row-actions">
      <Button
        kind="quiet"
        label={`Another for ${name}`}
        title="Ask the model for another"
        onClick={() => act({ type: "suggest", pivot, phrase })}
      >
        Another
      </Button>
      <Button
        kind="quiet"
        label={`Remove ${name}`}
        title="A spare takes its place, if there is one"
        onClick={() => act({ type: "edit", edit: { kind: "removePhrase", pivot, phrase } })}
      >
        Remove
      </Button>
    </span>
  );
}

/** Adds wrong phrases to a pivot, or wrong options to a free-form task. */
export function AddWrong({ draft, index, act }: Omit<PivotProps, "pivot">): VNode {
  const noun = isFreeForm(draft) ? "option" : "phrase";
  const where = isFreeForm(draft) ? "" : ` for pivot ${index + 1}`;
  return (
    <>
      <AddText
        text={`Add a wrong ${noun}`}
        label={`Add a wrong ${noun}${where}`}
        onAdd={(text) => act({ type: "edit", edit: { kind: "addPhrases", pivot: index, texts: [text] } })}
      />
      <Button
        kind="quiet"
        label={`Suggest more${where}`}
        title={`Ask the model for more wrong ${noun}s`}
        onClick={() => act({ type: "suggest", pivot: index })}
      >
        Suggest more
      </Button>
    </>
  );
}

/** A pivot's true phrase and its stand-ins: six phrases to read, in place of nine paragraphs. */
export function PivotCard(props: PivotProps): VNode {
  const { draft, pivot, index, act } = props;
  const inUseFirst = [...pivot.wrong.keys()].sort(
    (a, b) => Number(isInUse(draft, index, b)) - Number(isInUse(draft, index, a)),
  );
  return (
    <div class={`pivot pivot-${index + 1}`} role="group" aria-label={`Pivot ${index + 1}`} tabIndex={-1}>
      <ul>
        <li class="row right">
          <span class="tag">Right</span>
          <div class="fixed">
            <Fragment draft={draft} range={pivotRange(pivot, draft.span?.start)} text={pivot.text} />
          </div>
          <span class="pivot-name">Pivot {index + 1}</span>
        </li>
        {inUseFirst.map((phrase) => (
          <WrongPhrase key={phrase} {...props} phrase={phrase} />
        ))}
      </ul>
      <div class="actions">
        <AddWrong {...props} />
        <Button
          kind="quiet"
          label={`Remove pivot ${index + 1}`}
          onClick={() => act({ type: "edit", edit: { kind: "removePivot", pivot: index } })}
        >
          Remove pivot
        </Button>
      </div>
    </div>
  );
}
