import * as z from "zod";
import { estimateTokens } from "../documents/text";
import { cut, type Range } from "../task/range";
import { excerpt } from "../task/text";
import { ask, ReplyFault, type Session } from "../models/structured/ask";
import { type Brief, briefing, GROUND_RULES } from "./brief";
import { anyString, listOf, objectOf, phraseList } from "../models/structured/reply-schema";
import { WrongPhrases } from "./wrong-phrases";

const SYSTEM = `You write wrong options for multiple-choice questions that test reasoning. You are given a passage and some words from it. Write replacements for just those words. Each must read naturally in their place, be about as long, tempt a student who half understands, and make the passage definitely wrong. A paraphrase is not wrong.

${GROUND_RULES}`;

export interface PhraseOrder {
  /** The true text, in the passage. */
  range: Range;
  /** Phrases that are not wanted again. */
  known: readonly string[];
  wanted: number;
  needed: number;
  /** False for whole options. */
  isPivot?: boolean;
}

/** New wrong phrases for one pivot, or new wrong options for a whole span. */
export function askForPhrases(session: Session, brief: Brief, order: PhraseOrder): Promise<string[]> {
  const { range, known, wanted, needed, isPivot } = order;
  const truth = cut(brief.passage, range);
  const phrases = new WrongPhrases(brief, range, { known, isPivot });
  const marked = `${brief.passage.slice(0, range.start)}⟦${truth}⟧${brief.passage.slice(range.end)}`;
  return ask(session, {
    name: "distractors",
    system: SYSTEM,
    build() {
      const taken = [...known, ...phrases.kept];
      const lines = [
        briefing(brief, marked),
        taken.length > 0 && `These are taken, so find other mistakes: ${JSON.stringify(taken)}`,
        `Write ${wanted} different wrong replacements for the words between ⟦ and ⟧: ${truth}`,
        `Reply as {"distractors": [${wanted} strings]}.`,
      ];
      return {
        prompt: lines.filter(Boolean).join("\n\n"),
        schema: objectOf({ distractors: listOf(anyString, wanted) }),
      };
    },
    key: "distractors",
    shape: z.object({ distractors: phraseList }),
    source: brief.passage,
    expectedTokens: 20 + wanted * (estimateTokens(truth) + 10),
    read({ distractors }) {
      phrases.add(distractors.map((text) => text.replace(/[⟦⟧]/g, "")));
      if (phrases.kept.length >= needed) return phrases.kept;
      const count = `${phrases.kept.length} of the ${needed} needed`;
      throw new ReplyFault(`it gave ${count} new wrong versions of "${excerpt(truth)}"${phrases.dropped}`);
    },
  });
}
