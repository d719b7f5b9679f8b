import type { Dataset } from "../dataset/dataset";
import { estimateTokens } from "../documents/text";
import { GooseError } from "../errors";
import type { Draft } from "../task/draft";
import { plural } from "../task/text";
import { type ExtractOptions, extractPassages } from "./extract";
import { openDrafts } from "./review";
import { type AuthoringSettings, passageHash, startDraft } from "./start-draft";

/** Per passage, beside the passage itself. */
const PROMPT_TOKENS = 480;
const REPLY_TOKENS = { balanced: 200, paper: 1000 };
const DISTILLED_TOKENS = 450;

export interface PlanOptions extends AuthoringSettings, ExtractOptions {
  seed?: number;
  /** This machine's part of the passages, counted from 1. */
  shard?: { index: number; count: number };
  onFile?: (path: string) => void;
}

export interface BatchPlan {
  /** Passages for the model, in an order whose every beginning is spread over all the text. */
  waiting: Draft[];
  /** Drafts of these passages from an earlier run. */
  drafted: Draft[];
  passageCount: number;
  /** Passages that an earlier run or a person has dealt with. */
  doneCount: number;
  otherShardCount: number;
  /** How many passages get no request, for each reason. */
  skipped: Map<string, number>;
  unreadable: { path: string; cause: string }[];
  /** The tasks and drafts that the dataset has already. */
  existing: number;
}

/** Reads the documents and works out what is left to do, without asking a model anything. */
export async function planBatch(files: readonly string[], dataset: Dataset, options: PlanOptions): Promise<BatchPlan> {
  const { passageHashes, taskCount } = await dataset.index();
  const outcomes = await dataset.outcomes.all();
  const open = (await openDrafts(dataset)).filter((draft) => !draft.replaces);
  const drafts = new Map(open.map((draft) => [draft.source.hash, draft]));
  const plan: BatchPlan = {
    waiting: [],
    drafted: [],
    passageCount: 0,
    doneCount: 0,
    otherShardCount: 0,
    skipped: new Map(),
    unreadable: [],
    existing: taskCount + open.length,
  };
  const seen = new Set<string>();

  for (const path of files) {
    options.onFile?.(path);
    // A faulty rules file stops the whole run, and is not one file's failure.
    dataset.rules(path);
    try {
      for await (const found of extractPassages(path, options)) {
        const hash = passageHash(found.passage);
        const [draft, outcome] = [drafts.get(hash), outcomes.get(hash)?.outcome];
        const skip = found.skip ?? (seen.has(hash) ? "It repeats another passage" : undefined);
        if (!found.skip) seen.add(hash);
        plan.passageCount++;
        if (!isInShard(hash, options.shard)) plan.otherShardCount++;
        else if (skip) plan.skipped.set(kindOf(skip), (plan.skipped.get(kindOf(skip)) ?? 0) + 1);
        else if (passageHashes.has(hash) || draft || (outcome && outcome !== "failed")) {
          plan.doneCount++;
          if (draft) plan.drafted.push(draft);
        } else {
          // An id that comes from the passage lets two runs see that they have made the same draft.
          plan.waiting.push({
            ...startDraft(dataset, found, options, seedFor(hash, options.seed)),
            id: `passage-${hash}`,
          });
        }
      }
    } catch (error) {
      if (!(error instanceof GooseError)) throw error;
      plan.unreadable.push({ path, cause: error.message });
    }
  }
  // Passages that failed before go last, so that they cannot hold up the new ones.
  const hasFailed = ({ source }: Draft): number => Number(outcomes.has(source.hash ?? ""));
  return { ...plan, waiting: spread(plan.waiting).sort((a, b) => hasFailed(a) - hasFailed(b)) };
}

/** By content, so that machines agree whatever their paths and the order of their files. */
const isInShard = (hash: string, shard: PlanOptions["shard"]): boolean =>
  !shard || parseInt(hash.slice(-8), 16) % shard.count === shard.index - 1;

/** A reason without its particulars, such as a size or a page number. */
function kindOf(reason: string): string {
  const general = /\d/.test(reason) ? (reason.split(":")[0] ?? "").replace(/ ?\d[\d,-]*/g, "") : reason;
  return general.replace(/\.$/, "");
}

function seedFor(hash: string, runSeed: number | undefined): number | undefined {
  return runSeed === undefined ? undefined : (parseInt(hash.slice(0, 7), 16) + runSeed) % 2 ** 30;
}

/** Steps of the golden ratio round a circle always land in one of the widest gaps left. */
function spread<T>(items: readonly T[]): T[] {
  const turn = (Math.sqrt(5) - 1) / 2;
  const placed = [...items.keys()].sort((a, b) => ((a * turn) % 1) - ((b * turn) % 1));
  const ordered = [...items];
  placed.forEach((step, position) => (ordered[step] = items[position] as T));
  return ordered;
}

export interface Workload extends Pick<AuthoringSettings, "recipe"> {
  limit?: number;
  distil?: boolean;
  judge?: unknown;
  student?: { rollouts: number };
}

export function estimateBatch(plan: BatchPlan, { recipe, limit = Infinity, distil, judge, student }: Workload): string {
  const chosen = plan.waiting.slice(0, Math.max(0, limit - plan.existing));
  const passageTokens = chosen.reduce((sum, { passage, context }) => sum + estimateTokens(passage + context), 0);
  const read = (passageTokens + PROMPT_TOKENS * chosen.length) * (distil ? 2 : 1);
  const written = (REPLY_TOKENS[recipe] + (distil ? DISTILLED_TOKENS : 0)) * chosen.length;
  const roughly = (tokens: number): string => tokens.toLocaleString("en", { maximumSignificantDigits: 2 });
  const stages = [judge && "1 to 3 judge requests", student && `2 to ${student.rollouts} rollouts`].filter(Boolean);
  return (
    `${chosen.length.toLocaleString("en")} of ${plural(plan.passageCount, "passage")} to do: about ${roughly(read)} tokens to read ` +
    `and ${roughly(written)} to write${stages.length > 0 ? `, plus ${stages.join(" and ")} for each` : ""}.`
  );
}
