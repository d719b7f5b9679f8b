import * as z from "zod";
import { estimateTokens } from "../documents/text";
import { wholeSpanPivot } from "../task/draft";
import { cut, type Range } from "../task/range";
import { excerpt } from "../task/text";
import { ask, ReplyFault, type Session } from "../models/structured/ask";
import { type Brief, briefing, GROUND_RULES, type Proposal } from "./brief";
import { locate } from "./locate";
import { finishedStrings } from "../models/structured/reply-json";
import { anyString, listOf, objectOf, oneOfThese, phraseList } from "../models/structured/reply-schema";
import { spanFault, SpanMenu } from "./span-menu";
import { WrongPhrases } from "./wrong-phrases";

const DISTRACTORS = 10;
const TYPICAL_SPAN_TOKENS = 130;
/** OpenAI limits the total length of a schema's enum values. */
const MAX_OFFERED_SPANS = 12;

const SYSTEM = `You turn expert writing into multiple-choice questions that test reasoning. Part of a passage is hidden, and a student must tell it from wrong alternatives.

1. Choose what to remove: several consecutive steps, sentences or lines of code that carry the key reasoning. A student who understands the subject must be able to work it out from the rest, so leave the premises visible. Copy it exactly. Only if the passage holds no reasoning at all, like a list or a table of contents, leave it empty and write no distractors.
2. Write ten distractors to stand in its place. Each must match the removed text in style, formatting and length, tempt a student who half understands, and be definitely wrong. A paraphrase is not wrong. Make them differ from each other as much as they differ from the removed text.

${GROUND_RULES}`;

const replyShape = z.object({ removed_content: z.string().nullable(), distractors: phraseList.default([]) });

/** The recipe of the Golden Goose paper: the model quotes a span and writes every wrong option in full. */
export function proposePaper(session: Session, brief: Brief): Promise<Proposal | undefined> {
  const { passage } = brief;
  const needed = brief.optionCount - 1;
  const request = brief.span && `The teacher has chosen what to remove: ${cut(passage, brief.span)}`;
  const layout = `Reply as {"removed_content": <exact copy>, "distractors": [ten strings]}.`;
  // Distractors for one span add up over the tries.
  let gathered: { span: Range; phrases: WrongPhrases } | undefined;

  return ask(session, {
    name: "paper_task",
    system: SYSTEM,
    build(isRetry) {
      const settled = brief.span ?? gathered?.span;
      const offered = (settled ? [settled] : isRetry ? spansToOffer(brief) : []).map((span) => cut(passage, span));
      return {
        prompt: [briefing(brief, passage), request, layout].filter(Boolean).join("\n\n"),
        schema: objectOf({
          removed_content: offered.length > 0 ? oneOfThese(offered) : anyString,
          distractors: listOf(anyString, DISTRACTORS, offered.length > 0 ? DISTRACTORS : 0),
        }),
      };
    },
    key: "removed_content",
    shape: replyShape,
    source: passage,
    expectedTokens:
      (DISTRACTORS + 1) * (brief.span ? estimateTokens(cut(passage, brief.span)) + 10 : TYPICAL_SPAN_TOKENS),
    onText: session.onFound && ((text) => reportSoFar(session, passage, text)),
    read(reply) {
      const quotation = reply.removed_content ?? "";
      if (!brief.span && !quotation.trim() && !reply.distractors.some(Boolean)) return undefined;
      const span = brief.span ?? findSpan(brief, quotation);
      if (gathered?.span.start !== span.start || gathered.span.end !== span.end) {
        gathered = { span, phrases: new WrongPhrases(brief, span, { isPivot: false }) };
      }
      const { kept, dropped } = gathered.phrases.add(reply.distractors);
      if (kept.length < needed) {
        throw new ReplyFault(`it gave only ${kept.length} distinct distractors, and ${needed} are needed${dropped}`);
      }
      return { span, pivots: [wholeSpanPivot(cut(passage, span), kept)] };
    },
  });
}

function reportSoFar(session: Session, passage: string, partialReply: string): void {
  const [quotation = ""] = finishedStrings(partialReply, "removed_content", passage);
  const [span, rival] = locate(passage, quotation);
  if (span && !rival) session.onFound?.(span, []);
}

function findSpan({ passage }: Brief, quotation: string): Range {
  const [span, rival] = locate(passage, quotation);
  const quoted = `the removed content "${excerpt(quotation)}"`;
  if (!span) throw new ReplyFault(`${quoted} is not in the passage, word for word`);
  if (rival) throw new ReplyFault(`${quoted} is ambiguous: it occurs more than once in the passage`);
  const fault = spanFault(passage, span);
  if (fault) throw new ReplyFault(fault);
  // Lines of code are hidden with their indentation, so that they line up when shown as an option.
  const indent = cut(passage, span).includes("\n") ? /(?<=^|\n)[ \t]+$/.exec(passage.slice(0, span.start)) : null;
  return { start: indent?.index ?? span.start, end: span.end };
}

function spansToOffer(brief: Brief): Range[] {
  const { choices } = new SpanMenu(brief);
  const stride = Math.ceil(choices.length / MAX_OFFERED_SPANS);
  return choices.filter((_, index) => index % stride === 0);
}
