import { latestDrafts } from "../../src/core/workflows/open-drafts";
import { Dataset } from "../../src/core/dataset/dataset";
import { formatOfPath } from "../../src/core/documents/formats";
import { readText } from "../../src/core/documents/read";
import { passageFromSelection } from "../../src/core/documents/selection";
import type { ChatModel, ChatReply, ChatRequest } from "../../src/core/models/chat";
import { BlindTally } from "../../src/core/task/blind-rules";
import { type Draft, recompose, toTask } from "../../src/core/task/draft";
import type { Measurement, Task } from "../../src/core/task/row";
import { promptHash } from "../../src/core/hash";
import { DEFAULT_SAMPLING } from "../../src/core/quality/rollouts";
import { blankDraft, startDraft } from "../../src/core/workflows/start-draft";
import { sampleText, SCRIPTS } from "./samples";

export const SETTINGS = { recipe: "balanced", optionCount: 9 } as const;

/** A draft of a whole text, with nothing hidden yet. */
export function bareDraft(source: string, path = "notes.md"): Draft {
  const document = readText(source, formatOfPath(path)!);
  const passage = passageFromSelection(document, { start: 0, end: source.length });
  return startDraft(new Dataset("tasks.goose.jsonl"), { document, source, path, passage }, SETTINGS, 1);
}

export function rangeOf(text: string, from: string, to = from) {
  const start = text.indexOf(from);
  if (start < 0) throw new Error(`"${from}" is not in the text`);
  return { start, end: text.indexOf(to, start) + to.length };
}

export interface Material {
  passage: string;
  span: string;
  pivots: { text: string; wrong: string[] }[];
}

export function composed(
  { passage, span, pivots }: Material,
  changes: Partial<Draft> = {},
  tally = new BlindTally(),
): Draft {
  const placed = pivots.map((pivot) => ({ ...pivot, at: span.indexOf(pivot.text) })).sort((a, b) => a.at - b.at);
  return recompose(
    { ...blankDraft(SETTINGS, 1), passage, span: rangeOf(passage, span), pivots: placed, ...changes },
    tally,
  );
}

const opinion = bareDraft(sampleText("opinion.txt"), "opinion.txt");
const { start, end } = rangeOf(opinion.passage, "A party", "falls due.");

export const OPINION: Material = {
  passage: opinion.passage,
  span: opinion.passage.slice(start, end),
  pivots: Object.entries(SCRIPTS.opinion.pivots).map(([text, wrong]) => ({ text, wrong })),
};

export const opinionDraft = (changes: Partial<Draft> = {}): Draft =>
  composed(OPINION, {
    ...opinion,
    span: { start, end },
    pivots: composed(OPINION).pivots,
    id: crypto.randomUUID(),
    ...changes,
  });

/** Distinct, sound tasks. */
export const numberedTask = (number: number): Task =>
  toTask(opinionDraft({ id: `task-${number}`, context: `Case ${number}`, seed: number }));

/** A model that gives these replies in turn, and then the last one again. */
export function modelSaying(...replies: (string | object | ((request: ChatRequest) => string))[]) {
  const requests: ChatRequest[] = [];
  const model: ChatModel = {
    name: async () => "canned",
    async chat(request) {
      const reply = replies[Math.min(requests.length, replies.length - 1)];
      requests.push(request);
      const text =
        typeof reply === "function" ? reply(request) : typeof reply === "string" ? reply : JSON.stringify(reply);
      request.onText?.(text);
      return { text, reasoning: "", finish: "stop" } satisfies ChatReply;
    },
  };
  return { model, requests, seed: 1 };
}

/** A task with these measurements, each of a student's 16 rollouts unless it says otherwise. */
export function measured(task: Task, ...results: Partial<Measurement>[]): Task {
  const blank = {
    model: "pupil",
    role: "student",
    sampling: DEFAULT_SAMPLING,
    planned: 16,
    full: true,
    picks: {},
  } as const;
  const counts = { right: 0, wrong: 0, cutOff: 0, failed: 0 };
  return {
    ...task,
    measurements: results.map((result) => ({ ...blank, ...counts, promptHash: promptHash(task), ...result })),
  };
}

export const openDrafts = (dataset: Dataset) => latestDrafts(dataset, Infinity);
