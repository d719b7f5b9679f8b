import type { VNode } from "preact";
import { type Choice, optionParts } from "../src/core/task/compose";
import { type Draft, isFreeForm, spanText } from "../src/core/task/draft";
import { findAtoms } from "../src/core/task/markup";
import { type Range, shift } from "../src/core/task/range";
import type { Mark } from "./rich-text/marks";
import { RichText } from "./rich-text/rich-text";

interface FragmentProps {
  draft: Draft;
  /** The part of the passage that `text` is, or stands in for. */
  range: Range;
  text: string;
  marks?: Mark[];
}

/** A piece cut from a formula or from code is still drawn as one. */
export function Fragment({ draft, range, text, marks = [] }: FragmentProps): VNode {
  const atoms = findAtoms(draft.passage, draft.syntax);
  const [first, last] = [range.start, range.end].map((edge) =>
    atoms.find((atom) => atom.start < edge && edge < atom.end),
  );
  if (first?.kind === "code" && first === last) {
    const language = /^\W*(\w+)/.exec(draft.passage.slice(first.start, first.end).split("\n")[0] ?? "")?.[1];
    return <RichText text={text} syntax="code" language={first.display ? language : undefined} marks={marks} />;
  }
  const opening =
    first && (first.kind === "maths" ? (last === first ? "\\(" : draft.passage.charAt(first.start)) : "`");
  const closing = last && (last.kind === "maths" ? (last === first ? "\\)" : draft.passage.charAt(last.end - 1)) : "`");
  const shifted = marks.map((mark) => ({ ...mark, ...shift(mark, opening?.length ?? 0) }));
  return (
    <RichText
      text={(opening ?? "") + text + (closing ?? "")}
      syntax={draft.syntax}
      language={draft.codeLanguage}
      marks={shifted}
    />
  );
}

/** One option, with the phrases that vary marked. */
export function OptionText({ draft, choice }: { draft: Draft; choice: Choice }): VNode {
  const marks: Mark[] = [];
  let text = "";
  optionParts(spanText(draft), draft.pivots, choice).forEach((part, index) => {
    if (index % 2 === 1)
      marks.push({ start: text.length, end: text.length + part.length, kind: `pivot-${(index + 1) / 2}` });
    text += part;
  });
  return (
    <Fragment
      draft={draft}
      range={draft.span ?? { start: 0, end: 0 }}
      text={text}
      marks={isFreeForm(draft) ? [] : marks}
    />
  );
}
