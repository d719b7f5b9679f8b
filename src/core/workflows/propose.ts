import type { Session } from "../models/structured/ask";
import { askForPivot, PHRASES_PER_PIVOT, proposeBalanced } from "../authoring/balanced-recipe";
import type { Brief } from "../authoring/brief";
import { distil } from "../authoring/distil";
import { askForPhrases, type PhraseOrder } from "../authoring/more-phrases";
import { proposePaper } from "../authoring/paper-recipe";
import { GooseError } from "../errors";
import { signed } from "../models/wrappers";
import { capacity } from "../task/compose";
import { type Draft, isFreeForm, pivotRange, sparesOf } from "../task/draft";
import type { Edit } from "../task/edits";
import type { Pivot } from "../task/row";
import type { AuthoringSettings } from "./start-draft";

const RECIPE_FUNCTIONS = { balanced: proposeBalanced, paper: proposePaper };

type Wishes = Pick<AuthoringSettings, "recipe" | "instructions">;

function briefOf(draft: Draft, { instructions }: Pick<Wishes, "instructions">): Brief {
  const { passage, context, syntax, domain, optionCount, span } = draft;
  return { passage, context, syntax, domain, optionCount, span, instructions };
}

/**
 * Has the model write the wrong phrases, and choose the span unless the draft has one. Undefined when it finds no
 * reasoning. The caller composes the options, against the dataset as it stands when the reply arrives.
 */
export async function propose(session: Session, draft: Draft, wishes: Wishes): Promise<Draft | undefined> {
  const writer = signed(session.model);
  const proposal = await RECIPE_FUNCTIONS[wishes.recipe]({ ...session, model: writer }, briefOf(draft, wishes));
  if (!proposal) return undefined;
  const model = await writer.name(session.signal);
  return { ...draft, ...proposal, choices: [], recipe: wishes.recipe, model, seed: session.seed };
}

/** The draft with the model's clean version of a noisy passage. Undefined when it teaches nothing. */
export async function distilled(session: Session, draft: Draft, wishes: Wishes): Promise<Draft | undefined> {
  const passage = await distil(session, briefOf(draft, wishes));
  return passage === undefined
    ? undefined
    : { ...draft, passage, syntax: "markdown", codeLanguage: undefined, verbatim: false };
}

function orderFor(draft: Draft, pivot: Pivot): Pick<PhraseOrder, "range" | "known" | "isPivot"> {
  return { range: pivotRange(pivot, draft.span?.start), known: pivot.wrong, isPivot: !isFreeForm(draft) };
}

/** The edit that puts a new phrase from the model in place of one, or, without `phrase`, adds several. */
export async function suggestPhrases(
  session: Session,
  draft: Draft,
  target: { pivot: number; phrase?: number },
  wishes: Pick<Wishes, "instructions">,
): Promise<Edit> {
  const pivot = draft.pivots[target.pivot];
  if (!pivot?.text.trim() || !draft.span) throw new GooseError("There is no right answer to vary yet. Write it first.");
  const missing = draft.pivots.length === 1 ? draft.optionCount - 1 - pivot.wrong.length : 0;
  const wanted = target.phrase !== undefined ? 2 : Math.max(missing, isFreeForm(draft) ? 2 : PHRASES_PER_PIVOT);
  const order = { ...orderFor(draft, pivot), wanted, needed: 1 };
  const texts = await askForPhrases(session, briefOf(draft, wishes), order);
  return target.phrase === undefined
    ? { kind: "addPhrases", pivot: target.pivot, texts }
    : { kind: "setPhrase", pivot: target.pivot, phrase: target.phrase, text: texts[0] ?? "" };
}

const OPTION_STEPS = [2, 3, 4, 6, 9];
const HARDEST_PIVOT_COUNT = 3;
const SUBTLER =
  "Students find the present wrong versions too easy to reject. Write subtler ones, which only careful reasoning about this passage rules out.";

export function easier(draft: Draft): Edit {
  const count = OPTION_STEPS.findLast((step) => step < draft.choices.length);
  if (!count) throw new GooseError("Two options is as easy as a task gets. Add context, or hide less.");
  return { kind: "setOptionCount", count };
}

/** More options, where the phrases at hand allow. It needs no model. */
export function moreOptions(draft: Draft): Edit | undefined {
  const count = OPTION_STEPS.find((step) => step > draft.choices.length);
  return count && count <= capacity(draft.pivots) ? { kind: "setOptionCount", count } : undefined;
}

/** One more pivot, or failing that subtler phrases at those that it has. The caller composes the options. */
export async function harder(session: Session, draft: Draft, wishes: Pick<Wishes, "instructions">): Promise<Draft> {
  const { span, pivots } = draft;
  if (!span) throw new GooseError("Choose the span to hide first.");
  const brief = briefOf(draft, { instructions: `${wishes.instructions ?? ""} ${SUBTLER}` });
  const hasRoom = !isFreeForm(draft) && pivots.length < HARDEST_PIVOT_COUNT;
  const added = hasRoom ? await askForPivot(session, briefOf(draft, wishes), { span, pivots }) : undefined;
  if (added?.wrong.length) return { ...draft, pivots: [...pivots, added].sort((a, b) => a.at - b.at) };

  const subtler = [];
  for (const [index, pivot] of pivots.entries()) {
    const needed = Math.max(1, pivot.wrong.length - sparesOf(draft, index).length);
    const order = { ...orderFor(draft, pivot), wanted: needed + 2, needed };
    subtler.push({ ...pivot, wrong: await askForPhrases(session, brief, order) });
  }
  return { ...draft, pivots: subtler };
}
