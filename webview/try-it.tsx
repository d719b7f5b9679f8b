import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isRight } from "../src/core/task/compose";
import type { Draft } from "../src/core/task/draft";
import { letterOf } from "../src/core/task/row";
import { OptionText } from "./fragment";
import { Pressable } from "./pressable";
import { Context, MaskedPassage } from "./question";

/** The task as a student meets it, with the answer hidden until one is picked. */
export function TryIt({ draft }: { draft: Draft }): VNode {
  const [picked, pick] = useState<number>();
  const right = draft.choices.findIndex(isRight);
  const verdictOn = (option: number): string =>
    picked === undefined ? "" : option === right ? "right" : option === picked ? "wrong" : "";
  return (
    <section aria-label="Try the question">
      {draft.context && (
        <div class="context fixed">
          <Context draft={draft} />
        </div>
      )}
      <div class="passage fixed">
        <MaskedPassage draft={draft} />
      </div>
      <p class="verdict" role="status">
        {picked === undefined
          ? "Which option fills the gap?"
          : picked === right
            ? `Right: it is ${letterOf(right)}.`
            : `Not ${letterOf(picked)}: the answer is ${letterOf(right)}.`}
      </p>
      {draft.choices.map((choice, option) => (
        <Pressable
          class={`pick ${verdictOn(option)}`}
          label={`Option ${letterOf(option)}`}
          pressed={picked === option}
          onPress={() => pick(picked ?? option)}
        >
          <div class="row">
            <span class="tag letter">
              {letterOf(option)}
              {{ right: " ✓", wrong: " ✗" }[verdictOn(option)]}
            </span>
            <div class="fixed">
              <OptionText draft={draft} choice={choice} />
            </div>
          </div>
        </Pressable>
      ))}
    </section>
  );
}
