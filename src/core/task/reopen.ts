import { type Choice, optionParts } from "./compose";
import { BY_HAND, type Draft, wholeSpanPivot } from "./draft";
import { originalPassage } from "./question";
import { cut } from "./range";
import { answerIndex, MAX_OPTIONS, MIN_OPTIONS, type Pivot, type Task } from "./row";

/** A row as a draft with the same options under the same letters. Undefined unless it has one gap and an answer. */
export function toDraft(task: Task, idIfNone: string): Draft | undefined {
  const original = originalPassage(task);
  if (!original) return undefined;
  const span = cut(original.passage, original.span);
  const { codeLanguage, macros, model, dismissed, measurements, judgement } = task;
  return {
    id: task.id ?? idIfNone,
    context: task.context && task.question.startsWith(`${task.context}\n\n`) ? task.context : "",
    ...original,
    ...(asGrid(task, span) ?? asFreeForm(task, span)),
    optionCount: Math.max(MIN_OPTIONS, Math.min(MAX_OPTIONS, task.options.length)),
    domain: task.domain ?? "general",
    syntax: task.syntax ?? "markdown",
    recipe: task.recipe ?? BY_HAND,
    seed: task.seed ?? 0,
    verbatim: task.verbatim ?? false,
    source: task.source ?? {},
    ...{ codeLanguage, macros, model, dismissed, measurements, judgement },
  };
}

type Options = Pick<Draft, "pivots" | "choices">;

/** Undefined when the options have been edited by hand, so that the pivots no longer make them. */
function asGrid({ pivots, options }: Task, span: string): Options | undefined {
  if (!pivots?.length || pivots.some((pivot) => !span.startsWith(pivot.text, pivot.at))) return undefined;
  const choices = options.flatMap((option) => findChoice(span, pivots, option, []).slice(0, 1));
  return choices.length === options.length ? { pivots, choices } : undefined;
}

function findChoice(span: string, pivots: Pivot[], option: string, chosen: Choice): Choice[] {
  const parts = optionParts(span, pivots, chosen);
  const next = pivots[chosen.length];
  if (!next) return parts.join("") === option ? [chosen] : [];
  if (!option.startsWith(parts.slice(0, 2 * chosen.length + 1).join(""))) return [];
  return [next.text, ...next.wrong].flatMap((_, phrase) => findChoice(span, pivots, option, [...chosen, phrase]));
}

function asFreeForm(task: Task, span: string): Options {
  const right = answerIndex(task);
  const wrong = [...task.options.toSpliced(right, 1), ...(task.spares ?? [])];
  const choices = task.options.map((_, option) => [option === right ? 0 : option < right ? option + 1 : option]);
  return { pivots: [wholeSpanPivot(span, wrong)], choices };
}
