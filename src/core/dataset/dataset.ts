import { dirname, join } from "node:path";
import type * as z from "zod";
import type { BlindTally } from "../task/blind-rules";
import { type Draft, draftSchema } from "../task/draft";
import { Journal } from "./journal";
import { DRAFT_FACETS, OUTCOME_FACETS, outcomeSchema, storedReceiptSchema } from "./journal-values";
import { RecentBalance } from "./recent-balance";
import { toDocumentPath, toSourcePath } from "./source-paths";
import { TaskStore } from "./task-store";
import { rulesAbove, type SourceRules, type WorkspaceRules } from "./workspace-rules";

export { BALANCE_WINDOW } from "./recent-balance";
export { DuplicateError } from "./task-store";

const RULES_FRESH_MS = 250;

/** A file of accepted tasks with all that surrounds it: its journals, its sources and the workspace's rules. */
export class Dataset extends TaskStore {
  /** By id. */
  readonly drafts = new Journal(this.journalPath("drafts"), draftSchema, DRAFT_FACETS);
  /** By the passage's hash. */
  readonly outcomes = new Journal(this.journalPath("passages"), outcomeSchema, OUTCOME_FACETS);
  /** By the job's id. */
  readonly receipts = new Journal(this.journalPath("receipts"), storedReceiptSchema);
  private readonly journals = new Map<string, Journal<unknown>>();
  private readonly balance = new RecentBalance(this.file);
  private sourceRules = { since: 0, known: new Map<string, SourceRules>() };

  /** Another journal in the work folder. A name always goes with the same schema. */
  journal<Value>(name: string, schema: z.ZodType<Value>): Journal<Value> {
    const journal = this.journals.get(name) ?? new Journal<unknown>(this.journalPath(name), schema);
    this.journals.set(name, journal);
    return journal as Journal<Value>;
  }

  /** How the blind rules have fared lately, for composing the next task. Drafts count if they are passed. */
  tally(drafts: readonly Draft[] = []): Promise<BlindTally> {
    return this.balance.tally(drafts);
  }

  /** The workspace's replacements and credits: those above the dataset, and those above a document. */
  rules(documentPath?: string): WorkspaceRules {
    return rulesAbove(dirname(this.path), dirname(documentPath ?? this.path));
  }

  /** The rules for tasks from one source. Asked for every row of an export, so remembered for a moment. */
  rulesOfSource(sourcePath = ""): SourceRules {
    if (Date.now() - this.sourceRules.since > RULES_FRESH_MS)
      this.sourceRules = { since: Date.now(), known: new Map() };
    let rules = this.sourceRules.known.get(sourcePath);
    if (!rules) {
      const document = sourcePath ? this.documentPath(sourcePath) : undefined;
      const all = this.rules(document);
      rules = { replacements: all.replacements, credit: document ? all.creditFor(document) : {} };
      this.sourceRules.known.set(sourcePath, rules);
    }
    return rules;
  }

  sourcePath(documentPath: string): string {
    return toSourcePath(dirname(this.path), documentPath);
  }

  documentPath(sourcePath: string): string {
    return toDocumentPath(dirname(this.path), sourcePath);
  }

  private journalPath(name: string): string {
    return join(this.workFolder, `${name}.jsonl`);
  }
}
