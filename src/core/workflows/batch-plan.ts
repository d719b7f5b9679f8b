import { Column, KeyColumn, keyOf } from "../dataset/columns";
import type { Dataset } from "../dataset/dataset";
import { outcomeFinder } from "../dataset/journal-values";
import { estimateTokens } from "../documents/text";
import { GooseError } from "../errors";
import type { Draft } from "../task/draft";
import { plural } from "../task/text";
import { type Extracted, type ExtractOptions, extractPassages } from "./extract";
import { OpenDrafts } from "./open-drafts";
import { type AuthoringSettings, filingOf, passageHash, startDraft } from "./start-draft";
import { WaitingPassages } from "./waiting-passages";

/** Per passage, beside the passage itself. */
const PROMPT_TOKENS = 480;
const REPLY_TOKENS = { balanced: 200, paper: 1000 };
const DISTILLED_TOKENS = 450;

export interface PlanOptions extends AuthoringSettings, ExtractOptions {
  seed?: number;
  /** This machine's part of the passages, counted from 1. */
  shard?: { index: number; count: number };
  /** The plan is only to be counted, and cannot be run. */
  estimate?: boolean;
  onFile?: (path: string) => void;
  onPassage?: (path: string, readSoFar: number) => void;
}

export interface BatchPlan {
  waiting: WaitingPassages;
  /** The keys of these passages' drafts from an earlier run, but for those that a person has worked on. */
  drafted: Float64Array | readonly number[];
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
  const outcomeOf = await outcomeFinder(dataset.outcomes);
  const { index: drafts, rows } = await OpenDrafts.of(dataset);
  const draftRows = rows.filter((row) => !drafts.facets.replaces.at(row));
  const draftPassages = new KeyColumn().adopt(draftRows.map((row) => drafts.facets.passage.at(row)));
  const [drafted, seen] = [new Column(), new KeyColumn()];
  const plan: Omit<BatchPlan, "drafted"> = {
    waiting: new WaitingPassages(dataset.cacheFolder),
    passageCount: 0,
    doneCount: 0,
    otherShardCount: 0,
    skipped: new Map(),
    unreadable: [],
    existing: taskCount + draftRows.length,
  };
  let filed = { path: "", filing: filingOf(dataset, undefined) };

  function place(found: Extracted): void {
    const hash = passageHash(found.passage);
    const key = keyOf(hash);
    const [draftRow, outcome] = [draftRows[draftPassages.rowOf(key)], outcomeOf(key)];
    const skip = found.skip ?? (seen.rowOf(key) >= 0 ? "It repeats another passage" : undefined);
    if (!skip) seen.push(key);
    plan.passageCount++;
    if (!isInShard(hash, options.shard)) plan.otherShardCount++;
    else if (skip) plan.skipped.set(kindOf(skip), (plan.skipped.get(kindOf(skip)) ?? 0) + 1);
    else if (passageHashes.rowOf(key) >= 0 || draftRow !== undefined || (outcome && outcome !== "failed")) {
      plan.doneCount++;
      if (draftRow !== undefined && !drafts.facets.isPersonal.at(draftRow)) drafted.push(drafts.keys.at(draftRow));
    } else {
      const { text, context = "" } = found.passage;
      plan.waiting.add(options.estimate ? undefined : draftOf(found, hash), estimateTokens(text + context), !!outcome);
    }
  }
  function draftOf(found: Extracted, hash: string): Draft {
    if (found.path !== filed.path) filed = { path: found.path, filing: filingOf(dataset, found.path) };
    // An id that comes from the passage lets two runs see that they have made the same draft.
    return { ...startDraft(dataset, found, options, seedFor(hash, options.seed), filed.filing), id: `passage-${hash}` };
  }
  /** Only a fault in reading is one file's failure. A faulty rules file or a full disk stops the whole run. */
  async function* passagesOf(path: string): AsyncGenerator<Extracted> {
    try {
      yield* extractPassages(path, options);
    } catch (error) {
      if (!(error instanceof GooseError)) throw error;
      plan.unreadable.push({ path, cause: error.message });
    }
  }

  for (const path of files) {
    options.onFile?.(path);
    for await (const found of passagesOf(path)) {
      place(found);
      options.onPassage?.(path, plan.passageCount);
    }
  }
  return { ...plan, drafted: drafted.values };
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

export interface Workload extends Pick<AuthoringSettings, "recipe"> {
  limit?: number;
  distil?: boolean;
  judge?: unknown;
  student?: { rollouts: number };
}

export function estimateBatch(plan: BatchPlan, { recipe, limit = Infinity, distil, judge, student }: Workload): string {
  const chosen = Math.min(plan.waiting.length, Math.max(0, limit - plan.existing));
  const passageTokens = plan.waiting.tokensOfFirst(chosen);
  const read = (passageTokens + PROMPT_TOKENS * chosen) * (distil ? 2 : 1);
  const written = (REPLY_TOKENS[recipe] + (distil ? DISTILLED_TOKENS : 0)) * chosen;
  const roughly = (tokens: number): string => tokens.toLocaleString("en", { maximumSignificantDigits: 2 });
  const stages = [judge && "1 to 3 judge requests", student && `2 to ${student.rollouts} rollouts`].filter(Boolean);
  return (
    `${chosen.toLocaleString("en")} of ${plural(plan.passageCount, "passage")} to do: about ${roughly(read)} tokens to read ` +
    `and ${roughly(written)} to write${stages.length > 0 ? `, plus ${stages.join(" and ")} for each` : ""}.`
  );
}
