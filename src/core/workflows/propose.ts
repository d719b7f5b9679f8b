import type { Session } from "../authoring/ask";
import { PHRASES_PER_PIVOT, proposeBalanced } from "../authoring/balanced-recipe";
import type { Brief } from "../authoring/brief";
import { askForPhrases } from "../authoring/more-phrases";
import { proposePaper } from "../authoring/paper-recipe";
import { GooseError } from "../errors";
import { type Draft, isFreeForm, pivotRange } from "../task/draft";
import type { Edit } from "../task/edits";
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
  const proposal = await RECIPE_FUNCTIONS[wishes.recipe](session, briefOf(draft, wishes));
  if (!proposal) return undefined;
  const model = await session.model.name(session.signal);
  return { ...draft, ...proposal, choices: [], recipe: wishes.recipe, model, seed: session.seed };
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
  const order = { range: pivotRange(pivot, draft.span.start), known: pivot.wrong, wanted, needed: 1 };
  const texts = await askForPhrases(session, briefOf(draft, wishes), order);
  return target.phrase === undefined
    ? { kind: "addPhrases", pivot: target.pivot, texts }
    : { kind: "setPhrase", pivot: target.pivot, phrase: target.phrase, text: texts[0] ?? "" };
}
