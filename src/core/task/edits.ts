import * as z from "zod";
import { GooseError } from "../errors";
import type { BlindTally } from "./blind-rules";
import { isRight } from "./compose";
import { DOMAINS } from "./domain";
import {
  type Draft,
  isFreeForm,
  isInUse,
  maskedPassage,
  optionCountSchema,
  optionsOf,
  pivotRange,
  recompose,
  spanText,
  wholeSpanPivot,
} from "./draft";
import { contains, cut, overlaps, type Range } from "./range";
import { MASK, type Pivot } from "./row";

const MAX_PIVOTS = 4;

const index = z.number().int().nonnegative();
const range = z.object({ start: index, end: index });

/** Everything that the expert can do to a draft. Phrases are a pivot's wrong ones, counted from 0. */
export const editSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("setPhrase"), pivot: index, phrase: index, text: z.string() }),
  z.object({ kind: z.literal("addPhrases"), pivot: index, texts: z.array(z.string()) }),
  z.object({ kind: z.literal("removePhrase"), pivot: index, phrase: index }),
  z.object({ kind: z.literal("setOption"), option: index, text: z.string() }),
  z.object({ kind: z.literal("setSpan"), range }),
  z.object({ kind: z.literal("setPivot"), range }),
  z.object({ kind: z.literal("removePivot"), pivot: index }),
  z.object({ kind: z.literal("setPassage"), masked: z.string() }),
  z.object({ kind: z.literal("setContext"), text: z.string() }),
  z.object({ kind: z.literal("setDomain"), domain: z.enum(DOMAINS) }),
  z.object({ kind: z.literal("setOptionCount"), count: optionCountSchema }),
  z.object({ kind: z.literal("dismiss"), rule: z.string() }),
]);
export type Edit = z.infer<typeof editSchema>;

/** Options keep their letters unless the edit changes which ones there are. */
export function applyEdit(draft: Draft, edit: Edit, tally: BlindTally): Draft {
  switch (edit.kind) {
    case "setPhrase":
      return withPhrases(draft, edit.pivot, (wrong) => wrong.with(edit.phrase, edit.text));
    case "addPhrases": {
      const grown = withPhrases(draft, edit.pivot, (wrong) => [...wrong, ...edit.texts]);
      const isVaried = draft.choices.some((choice) => choice[edit.pivot] !== 0);
      return isVaried && draft.choices.length === draft.optionCount ? grown : recompose(grown, tally);
    }
    case "removePhrase":
      return removePhrase(draft, edit.pivot, edit.phrase, tally);
    case "setOption":
      return setOption(draft, edit.option, edit.text);
    case "setSpan":
      return recompose(setSpan(draft, edit.range), tally);
    case "setPivot":
      return recompose(setPivot(draft, edit.range), tally);
    case "removePivot":
      return recompose(withPivots(draft, draft.pivots.toSpliced(edit.pivot, 1)), tally);
    case "setPassage":
      return setPassage(draft, edit.masked);
    case "setContext":
      return { ...draft, context: edit.text.trim() };
    case "setDomain":
      return { ...draft, domain: edit.domain };
    case "dismiss":
      return { ...draft, dismissed: [...new Set(draft.dismissed).add(edit.rule)] };
    case "setOptionCount":
      return recompose({ ...draft, optionCount: edit.count }, tally);
  }
}

function withPivots(draft: Draft, pivots: Pivot[]): Draft {
  return { ...draft, pivots: pivots.length > 0 ? pivots : [wholeSpanPivot(spanText(draft))] };
}

function withPhrases(draft: Draft, pivotIndex: number, change: (wrong: string[]) => string[]): Draft {
  const pivot = draft.pivots[pivotIndex];
  if (!pivot) throw new GooseError("That pivot is no longer in the task.");
  return { ...draft, pivots: draft.pivots.with(pivotIndex, { ...pivot, wrong: change(pivot.wrong) }) };
}

function removePhrase(draft: Draft, pivot: number, phrase: number, tally: BlindTally): Draft {
  const shrunk = withPhrases(draft, pivot, (wrong) => wrong.toSpliced(phrase, 1));
  const spare = draft.pivots[pivot]?.wrong.findIndex((_, other) => !isInUse(draft, pivot, other)) ?? -1;
  if (spare < 0) return recompose(shrunk, tally);
  const renumber = (chosen: number): number => {
    const standIn = chosen === phrase + 1 ? spare + 1 : chosen;
    return standIn > phrase + 1 ? standIn - 1 : standIn;
  };
  return { ...shrunk, choices: draft.choices.map((choice) => choice.with(pivot, renumber(choice[pivot] ?? 0))) };
}

/** The same options under the same letters, no longer tied to pivots. */
function toFreeForm(draft: Draft): Draft {
  if (isFreeForm(draft)) return draft;
  const options = optionsOf(draft);
  const wrong: string[] = [];
  const choices = draft.choices.map((choice, option) => [isRight(choice) ? 0 : wrong.push(options[option] ?? "")]);
  return { ...draft, pivots: [wholeSpanPivot(spanText(draft), wrong)], choices };
}

function setOption(draft: Draft, option: number, text: string): Draft {
  if (optionsOf(draft)[option] === text) return draft;
  const free = toFreeForm(draft);
  const chosen = free.choices[option]?.[0];
  if (chosen === undefined || !free.span) throw new GooseError("That option is no longer in the task.");
  if (chosen > 0) return withPhrases(free, 0, (wrong) => wrong.with(chosen - 1, text));
  const { start, end } = free.span;
  return {
    ...free,
    passage: free.passage.slice(0, start) + text + free.passage.slice(end),
    span: { start, end: start + text.length },
    pivots: [wholeSpanPivot(text, free.pivots[0]?.wrong)],
    verbatim: false,
  };
}

function setSpan(draft: Draft, span: Range): Draft {
  if (!contains({ start: 0, end: draft.passage.length }, span)) {
    throw new GooseError("The span must lie inside the passage. Select within the highlighted text.");
  }
  if (!cut(draft.passage, span).trim()) throw new GooseError("Select the text to hide, then try again.");
  if (!(draft.passage.slice(0, span.start) + draft.passage.slice(span.end)).trim()) {
    throw new GooseError("That would hide the whole passage. Select only the steps that the student must supply.");
  }
  const oldStart = draft.span?.start ?? 0;
  if (span.start === oldStart && span.end === draft.span?.end) return draft;
  const kept = (isFreeForm(draft) ? [] : draft.pivots)
    .filter((pivot) => contains(span, pivotRange(pivot, oldStart)))
    .map((pivot) => ({ ...pivot, at: pivot.at + oldStart - span.start }));
  return withPivots({ ...draft, span }, kept);
}

/** A new pivot takes the place of any that it overlaps. */
function setPivot(draft: Draft, range: Range): Draft {
  const { span } = draft;
  if (!span) throw new GooseError("Choose the span to hide first. A pivot is a phrase inside it.");
  if (!contains(span, range)) {
    throw new GooseError("A pivot must lie inside the hidden span. Select within it, or choose a wider span first.");
  }
  const text = cut(draft.passage, range);
  if (!text.trim()) throw new GooseError("Select the phrase on which the reasoning turns, then try again.");
  const at = range.start - span.start;
  if (draft.pivots.some((pivot) => pivot.at === at && pivot.text === text)) return draft;
  const others = draft.pivots.filter((pivot) => !overlaps(range, pivotRange(pivot, span.start)));
  if (others.length >= MAX_PIVOTS) throw new GooseError(`A task has at most ${MAX_PIVOTS} pivots. Remove one first.`);
  return { ...draft, pivots: [...others, { at, text, wrong: [] }].sort((a, b) => a.at - b.at) };
}

/** Until a span has been chosen, a passage may also have none. */
export function hasOneGap(draft: Draft, masked: string): boolean {
  const gaps = masked.split(MASK).length - 1;
  return gaps === 1 || (gaps === 0 && !draft.span);
}

function setPassage(draft: Draft, masked: string): Draft {
  if (masked === maskedPassage(draft)) return draft;
  if (!hasOneGap(draft, masked))
    throw new GooseError(`The passage needs exactly one ${MASK}, where the hidden text goes.`);
  const [before = "", after] = masked.split(MASK);
  if (after === undefined) return { ...draft, passage: before, verbatim: false };
  const hidden = spanText(draft);
  const span = { start: before.length, end: before.length + hidden.length };
  const edited = { ...draft, passage: before + hidden + after, span, verbatim: false };
  return draft.span ? edited : { ...edited, pivots: [wholeSpanPivot("")], choices: [[0]] };
}
