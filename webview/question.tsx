import type { VNode } from "preact";
import { type Draft, maskedPassage } from "../src/core/task/draft";
import { hasOneGap } from "../src/core/task/edits";
import { MASK } from "../src/core/task/row";
import { AddText, Editable } from "./editable";
import type { Act } from "./host";
import { RichText } from "./rich-text/rich-text";
import { Button } from "./toolkit";

export function MaskedPassage({ draft }: { draft: Draft }): VNode {
  const marks = draft.span ? [{ start: draft.span.start, end: draft.span.start + MASK.length, kind: "gap" }] : [];
  return <RichText text={maskedPassage(draft)} syntax={draft.syntax} language={draft.codeLanguage} marks={marks} />;
}

export function Context({ draft }: { draft: Draft }): VNode {
  return <RichText text={draft.context} syntax={draft.syntax} language={draft.codeLanguage} />;
}

/** The context and the passage, which are all that the student sees besides the options. */
export function Question({ draft, act }: { draft: Draft; act: Act }): VNode {
  const setContext = (text: string): void => act({ type: "edit", edit: { kind: "setContext", text } });
  return (
    <section aria-labelledby="question" tabIndex={-1}>
      <div class="heading">
        <h2 id="question">Question</h2>
        {!draft.context && (
          <AddText
            text="Add context"
            placeholder="What else the student needs: a title, the givens, the parties"
            onAdd={setContext}
          />
        )}
        <Button
          kind="quiet"
          title="Adds the text that is selected in any document"
          onClick={() => act({ type: "useSelection", as: "context" })}
        >
          Context from selection
        </Button>
      </div>
      {draft.context && (
        <div class="context">
          <Editable label="the context" text={draft.context} onChange={setContext}>
            <Context draft={draft} />
          </Editable>
        </div>
      )}
      <div class="passage">
        <Editable
          label="the passage"
          text={maskedPassage(draft)}
          placeholder={`Write the passage, with ${MASK} where the hidden reasoning goes`}
          startOpen={!draft.passage && !draft.span}
          isValid={(masked) => hasOneGap(draft, masked)}
          onChange={(masked) => act({ type: "edit", edit: { kind: "setPassage", masked } })}
        >
          <MaskedPassage draft={draft} />
        </Editable>
      </div>
    </section>
  );
}
