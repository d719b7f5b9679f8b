import * as z from "zod";
import { sizeProblem } from "../documents/suitability";
import { ask, ReplyFault, type Session } from "../models/structured/ask";
import { anyString, objectOf } from "../models/structured/reply-schema";
import { isOtherLanguage } from "../task/language";
import { MASK } from "../task/row";
import { CONTROL_CHARACTER } from "../task/text";
import { type Brief, briefing, GROUND_RULES } from "./brief";

const SYSTEM = `You prepare teaching material from untidy pages. Extract or summarise the one most instructive line of reasoning in the passage, as a text of about 100 to 600 words that stands on its own. Keep its facts, terms, formulas and code, add nothing that it does not say, and drop advertising, navigation and asides. If it teaches nothing, leave the text empty.

${GROUND_RULES}`;

/** The paper's step for noisy pages. Undefined when the model finds nothing instructive. */
export function distil(session: Session, brief: Brief): Promise<string | undefined> {
  return ask(session, {
    name: "distilled",
    system: SYSTEM,
    build: () => ({
      prompt: `${briefing(brief, brief.passage)}\n\nReply as {"passage": <the text>}.`,
      schema: objectOf({ passage: anyString }),
    }),
    key: "passage",
    shape: z.object({ passage: z.string().nullable() }),
    source: brief.passage,
    expectedTokens: 700,
    read(reply) {
      const text = (reply.passage ?? "").replaceAll("\r\n", "\n").trim();
      if (!text) return undefined;
      if (sizeProblem({ text, syntax: "markdown" }))
        throw new ReplyFault("the text was far from 100 to 600 words long");
      if (text.includes(MASK) || CONTROL_CHARACTER.test(text)) throw new ReplyFault("the text held stray characters");
      if (isOtherLanguage(text, brief.passage, brief.passage))
        throw new ReplyFault("the text was not in the passage's language");
      return text;
    },
  });
}
