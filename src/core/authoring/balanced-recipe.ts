import * as z from "zod";
import { pivotRange } from "../task/draft";
import { cut, overlaps, type Range } from "../task/range";
import type { Pivot } from "../task/row";
import { excerpt } from "../task/text";
import { ask, UnusableReplyError, ReplyFault, type Session } from "../models/structured/ask";
import { type Brief, briefing, GROUND_RULES, type Proposal } from "./brief";
import { locate } from "./locate";
import { askForPhrases } from "./more-phrases";
import { pivotMenu } from "./pivot-menu";
import { finishedStrings } from "../models/structured/reply-json";
import { anyString, listOf, objectOf, oneOfThese, phraseList } from "../models/structured/reply-schema";
import { SpanMenu } from "./span-menu";
import { WrongPhrases } from "./wrong-phrases";

const PIVOTS = 2;
export const PHRASES_PER_PIVOT = 4;
const NO_REASONING = "none";

// No sample reply is shown, because small models copy it.
const SYSTEM = `You turn expert writing into multiple-choice questions that test reasoning. Part of a passage is hidden, and a student must tell it from versions that contain mistakes. The passage's sentences or lines are numbered.

1. Choose the span to hide: one to four consecutive sentences, or up to eight lines of code, that carry the key step. A student who understands the subject must be able to work it out from the rest, so leave the opening and the premises visible, and avoid what the rest simply repeats. Only if the passage holds no reasoning at all, like a list or a table of contents, give the span as ${NO_REASONING} and no pivots.
2. Choose two pivots in the span: separate phrases on which the reasoning turns, from a symbol to a clause. Copy each exactly, with enough words that it occurs only once in its sentence. Neither should reveal the other.
3. For each pivot write four wrong phrases to stand in its place, as two pairs: a wrong idea and a small change to that wrong idea, then another wrong idea and a small change to it. Make one pair a little shorter than the true phrase and one a little longer. Each must fit the sentence's grammar, tempt a student who half understands, and be definitely wrong. A paraphrase is not wrong.

${GROUND_RULES}`;

const pivotShape = z.object({
  sentence: z.coerce.number().optional().catch(undefined),
  phrase: z.string(),
  wrong: phraseList,
});
type PivotReply = z.infer<typeof pivotShape>;

const labelShape = z.union([z.string(), z.number(), z.array(z.number()), z.null()]);
const replyShape = z.object({ span: labelShape, pivots: z.array(pivotShape).default([]) });
const wrongSchema = listOf(anyString, PHRASES_PER_PIVOT);

/**
 * The model points at a span and two pivots and writes wrong phrases; code builds the options. A capable model does
 * it in one request. What a weaker one gets wrong is asked for again alone, from a menu with no invalid entry.
 */
export async function proposeBalanced(session: Session, brief: Brief): Promise<Proposal | undefined> {
  const menu = new SpanMenu(brief);
  if (menu.choices.length === 0) {
    throw new UnusableReplyError(
      "No part of this passage can be hidden while the rest stays. Select two sentences or more.",
    );
  }
  const first = await askForSpanAndPivots(session, brief, menu);
  if (!first) return undefined;

  const { span, pivots } = first;
  while (pivots.length < PIVOTS) {
    const pivot = await askForPivot(session, brief, first, first.fault);
    if (!pivot) break;
    pivots.push(pivot);
  }
  if (pivots.length === 0)
    throw new UnusableReplyError("The span has no phrase that could be varied. Choose a longer one.");
  pivots.sort((a, b) => a.at - b.at);
  session.onFound?.(span, rangesOf(first));

  // Every pivot needs its share of the grid, or the other one alone would carry the task.
  const share = Math.ceil(brief.optionCount ** (1 / pivots.length)) - 1;
  for (const pivot of pivots) {
    const needed = share - pivot.wrong.length;
    if (needed <= 0) continue;
    const wanted = Math.max(PHRASES_PER_PIVOT, needed);
    const order = { range: pivotRange(pivot, span.start), known: pivot.wrong, wanted, needed };
    pivot.wrong.push(...(await askForPhrases(session, brief, order)));
  }
  return { span, pivots };
}

const rangesOf = ({ span, pivots }: Proposal): Range[] => pivots.map((pivot) => pivotRange(pivot, span.start));

function askForSpanAndPivots(
  session: Session,
  brief: Brief,
  menu: SpanMenu,
): Promise<(Proposal & { fault?: string }) | undefined> {
  const labels = menu.choices.map((choice) => choice.label);
  const request = brief.span && `The teacher has chosen the span: "${labels[0]}".`;
  const layout = `Reply as {"span": "<first number>-<last number>", "pivots": [two of {"sentence": <its number>, "phrase": <exact copy>, "wrong": [four strings]}]}.`;
  const pivotSchema = objectOf({ sentence: { type: "integer" }, phrase: anyString, wrong: wrongSchema });
  return ask(session, {
    name: "balanced_task",
    system: SYSTEM,
    build: () => ({
      prompt: [briefing(brief, menu.numbered()), request, layout].filter(Boolean).join("\n\n"),
      schema: objectOf({
        span: oneOfThese(brief.span ? labels : [...labels, NO_REASONING]),
        pivots: listOf(pivotSchema, PIVOTS, 0),
      }),
    }),
    key: "span",
    shape: replyShape,
    source: brief.passage,
    expectedTokens: 320,
    onText: session.onFound && ((text) => reportSoFar(session, brief, menu, text)),
    read(reply) {
      const label = String(reply.span ?? NO_REASONING);
      if (!brief.span && label.trim().toLowerCase() === NO_REASONING) return undefined;
      const found: Proposal & { fault?: string } = { span: menu.resolve(label), pivots: [] };
      for (const pivot of reply.pivots.slice(0, PIVOTS)) {
        try {
          found.pivots.push(readPivot(brief, found, pivot, menu.units[(pivot.sentence ?? 0) - 1]));
        } catch (error) {
          if (!(error instanceof ReplyFault)) throw error;
          found.fault = error.message;
        }
      }
      return found;
    },
  });
}

/** One more pivot, from a menu. Undefined when the span has no phrase left. */
export async function askForPivot(
  session: Session,
  brief: Brief,
  proposal: Proposal,
  earlierFault?: string,
): Promise<Pivot | undefined> {
  const phrases = pivotMenu(brief, proposal.span, rangesOf(proposal)).map((range) => cut(brief.passage, range));
  if (phrases.length === 0) return undefined;
  session.onWait?.("Asking for a pivot");
  const prompt = [
    briefing(brief, new SpanMenu({ ...brief, span: undefined }).numbered()),
    `The span is: ${cut(brief.passage, proposal.span)}`,
    earlierFault && `A pivot in your last reply could not be used: ${earlierFault}.`,
    `Choose one pivot from this list, and write its four wrong phrases: ${JSON.stringify(phrases)}`,
    `Reply as {"phrase": <exact copy>, "wrong": [four strings]}.`,
  ];
  return ask(session, {
    name: "pivot",
    system: SYSTEM,
    build: () => ({
      prompt: prompt.filter(Boolean).join("\n\n"),
      schema: objectOf({ phrase: oneOfThese(phrases), wrong: wrongSchema }),
    }),
    key: "phrase",
    shape: pivotShape,
    source: brief.passage,
    expectedTokens: 160,
    read: (reply) => readPivot(brief, proposal, reply),
  });
}

function readPivot(brief: Brief, proposal: Proposal, reply: PivotReply, sentence?: Range): Pivot {
  const { span } = proposal;
  const quoted = `the pivot "${excerpt(reply.phrase)}"`;
  const places = locate(brief.passage, reply.phrase, span);
  if (places.length === 0) throw new ReplyFault(`${quoted} is not in the span`);
  const [range, ...rivals] = places.length > 1 && sentence ? places.filter((at) => overlaps(at, sentence)) : places;
  if (!range || rivals.length > 0) throw new ReplyFault(`${quoted} is ambiguous: it occurs more than once in the span`);
  if (rangesOf(proposal).some((taken) => overlaps(taken, range))) throw new ReplyFault(`${quoted} overlaps the other`);
  const text = cut(brief.passage, range);
  if (text === cut(brief.passage, span).trim()) throw new ReplyFault(`${quoted} is the whole span`);
  return { at: range.start - span.start, text, wrong: new WrongPhrases(brief, range).add(reply.wrong).kept };
}

function reportSoFar(session: Session, brief: Brief, menu: SpanMenu, partialReply: string): void {
  const [label] = finishedStrings(partialReply, "span", brief.passage);
  const span = menu.choices.find((choice) => choice.label === label);
  if (!span) return;
  const places = finishedStrings(partialReply, "phrase", brief.passage).map((text) =>
    locate(brief.passage, text, span),
  );
  session.onFound?.(span, places.filter((found) => found.length === 1).flat());
}
