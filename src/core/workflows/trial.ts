import { ModelError } from "../models/chat";
import { type Session, UnusableReplyError } from "../models/structured/ask";
import { type Draft, spanText } from "../task/draft";
import { MAX_OPTIONS, type Recipe } from "../task/row";
import { excerpt } from "../task/text";
import { propose } from "./propose";
import { blankDraft } from "./start-draft";

const BEFORE = "A ferry takes at most twelve cars at a time, and thirty cars are waiting on the quay. ";
const HIDDEN = "Two crossings carry only twenty-four cars, so six of them are left behind.";
const AFTER = " The ferry must therefore make a third crossing, although it will be half empty.";
const WRONG_PHRASES_SHOWN = 3;
const LONGEST_SHOWN = 120;

export const TRIAL_PASSAGE = BEFORE + HIDDEN + AFTER;

/**
 * A real proposal on a passage of our own, so that none of the user's text is sent. The span is given, because a
 * model that finds no reasoning in it would leave nothing to show.
 */
export async function trialProposal(session: Session, recipe: Recipe): Promise<Draft> {
  const settings = { recipe, optionCount: MAX_OPTIONS };
  const span = { start: BEFORE.length, end: BEFORE.length + HIDDEN.length };
  const start = { ...blankDraft(settings, session.seed), passage: TRIAL_PASSAGE, span };
  try {
    const draft = await propose(session, start, settings);
    if (draft) return draft;
    throw new UnusableReplyError("The model proposed nothing. Use a stronger model.");
  } catch (error) {
    // On so easy a passage, the model is to blame.
    throw error instanceof UnusableReplyError ? new ModelError("model", error.message, { cause: error }) : error;
  }
}

/** The hidden sentence, and some of the model's wrong versions of it. */
export function describeTrial(draft: Draft): string[] {
  const quoted = (text: string): string => `"${excerpt(text, LONGEST_SHOWN)}"`;
  return [
    `Hidden: ${quoted(spanText(draft))}`,
    ...draft.pivots.map(
      ({ text, wrong }) => `In place of ${quoted(text)}: ${wrong.slice(0, WRONG_PHRASES_SHOWN).map(quoted).join(", ")}`,
    ),
  ];
}
