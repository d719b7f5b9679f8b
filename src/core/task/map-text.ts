import type { Draft } from "./draft";
import { rightOption } from "./question";
import { MASK, type Pivot, type Task } from "./row";

type Change = (text: string) => string;

function mapPivots(span: string, pivots: readonly Pivot[], change: Change): Pivot[] {
  return pivots.map((pivot) => ({
    ...pivot,
    at: change(span.slice(0, pivot.at)).length,
    text: change(pivot.text),
    wrong: pivot.wrong.map(change),
  }));
}

function mapMacros({ macros }: Pick<Task, "macros">, change: Change): Pick<Task, "macros"> {
  return macros
    ? { macros: Object.fromEntries(Object.entries(macros).map(([name, body]) => [change(name), change(body)])) }
    : {};
}

/** Changes every text of a task, so that nothing lingers among its spares or in the judge's notes. */
export function mapText(task: Task, change: Change): Task {
  const { context, spares, pivots, source, judgement } = task;
  return {
    ...task,
    question: task.question.split(MASK).map(change).join(MASK),
    options: task.options.map(change),
    ...mapMacros(task, change),
    ...(context !== undefined && { context: change(context) }),
    ...(spares && { spares: spares.map(change) }),
    ...(pivots && { pivots: mapPivots(rightOption(task) ?? "", pivots, change) }),
    ...(source?.section && { source: { ...source, section: change(source.section) } }),
    ...(judgement && {
      judgement: {
        ...judgement,
        replaced: judgement.replaced.map(change),
        objections: judgement.objections.map((objection) => ({ ...objection, reason: change(objection.reason) })),
      },
    }),
  };
}

/** The same for a draft, piece by piece, so that its span and pivots stay on their words. */
export function mapDraftText(draft: Draft, change: Change): Draft {
  const { passage, span, source } = draft;
  const edges = span
    ? [
        span.start,
        ...draft.pivots.flatMap(({ at, text }) => [span.start + at, span.start + at + text.length]),
        span.end,
      ]
    : [];
  const pieces = [0, ...edges].map((start, index) => change(passage.slice(start, edges[index])));
  const offsetOf = (piece: number): number => pieces.slice(0, piece).join("").length;
  const pivots = draft.pivots.map((pivot, index) => ({
    ...pivot,
    at: offsetOf(2 * index + 2) - offsetOf(1),
    text: pieces[2 * index + 2] ?? "",
    wrong: pivot.wrong.map(change),
  }));
  return {
    ...draft,
    passage: pieces.join(""),
    context: change(draft.context),
    ...mapMacros(draft, change),
    pivots,
    verbatim: draft.verbatim && pieces.join("") === passage,
    ...(span && { span: { start: offsetOf(1), end: offsetOf(pieces.length - 1) } }),
    ...(source.section && { source: { ...source, section: change(source.section) } }),
  };
}
