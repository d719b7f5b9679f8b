import * as z from "zod";
import { BY_HAND, type Draft } from "../task/draft";
import { keyOf } from "./columns";
import type { Journal } from "./journal";
import type { Facets } from "./journal-index";

export const outcomeSchema = z.looseObject({
  outcome: z.enum(["skipped", "rejected", "failed"]),
  reason: z.string().optional(),
  path: z.string().optional(),
});
/** Why a passage has no task. */
export type Outcome = z.infer<typeof outcomeSchema>;

export const OUTCOME_FACETS = {
  outcome: ({ outcome }, numbered) => numbered(outcome),
} satisfies Facets<Outcome, string>;

/** Tells the outcome of a passage by its key, without reading the journal again. */
export async function outcomeFinder(
  journal: Journal<Outcome, "outcome">,
): Promise<(passage: number) => Outcome["outcome"] | undefined> {
  const index = await journal.index();
  return (passage) => {
    const row = index.rowOf(passage);
    return row === undefined ? undefined : (index.nameOf(index.facets.outcome.at(row)) as Outcome["outcome"]);
  };
}

export const DRAFT_FACETS = {
  source: ({ source }, numbered) => numbered(source.path ?? ""),
  place: ({ source }) => source.record ?? source.start ?? 0,
  passage: ({ source }) => keyOf(source.hash),
  replaces: ({ replaces }) => keyOf(replaces),
  isPersonal: (draft) => Number(isPersonal(draft)),
} satisfies Facets<Draft, string>;
export type DraftFacet = keyof typeof DRAFT_FACETS;

/** A person has worked on it, so no batch may decide on it. */
export const isPersonal = ({ recipe, touched }: Draft): boolean => recipe === BY_HAND || touched === true;

/** Its fields are for `training/receipt.ts` to say. */
export const storedReceiptSchema = z.looseObject({});
