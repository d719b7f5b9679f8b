import type { Task } from "../../task/row";
import type { Split } from "../splits";
import { publicModelName, withoutLocalPaths } from "./anonymise";

export interface SourceProfile extends Record<Split, number> {
  licences: Set<string>;
  credits: Set<string>;
}

/** How many tasks have each value. */
export type Tally = Map<string, number>;

export const NOT_RECORDED = "not recorded";

/** What the dataset card says of the tasks, counted as they are written. */
export class Profile {
  /** By local path, so that two files of one name stay two sources. "" stands for tasks that name none. */
  readonly sources = new Map<string, SourceProfile>();
  readonly licences: Tally = new Map();
  readonly domains: Tally = new Map();
  readonly recipes: Tally = new Map();
  readonly writers: Tally = new Map();
  readonly students: Tally = new Map();
  readonly acceptedBy: Tally = new Map();
  readonly dismissed: Tally = new Map();
  notVerbatim = 0;
  /** How many tasks a blind guess is expected to get right. */
  luckyGuesses = 0;

  add(task: Task, split: Split): void {
    const path = task.source?.path ?? "";
    const source = this.sources.get(path) ?? { train: 0, validation: 0, licences: new Set(), credits: new Set() };
    this.sources.set(path, source);
    source[split]++;
    const licence = withoutLocalPaths(task.source?.licence ?? "") || NOT_RECORDED;
    source.licences.add(licence);
    if (task.source?.credit) source.credits.add(withoutLocalPaths(task.source.credit));

    count(this.licences, licence);
    count(this.domains, task.domain);
    count(this.recipes, task.recipe);
    count(this.writers, task.model && publicModelName(task.model));
    count(this.acceptedBy, task.accepted && `a ${task.accepted.by}`);
    for (const { model, role } of task.measurements ?? [])
      if (role === "student") count(this.students, publicModelName(model));
    for (const rule of task.dismissed ?? []) count(this.dismissed, rule);
    if (task.verbatim === false) this.notVerbatim++;
    this.luckyGuesses += 1 / task.options.length;
  }
}

function count(tally: Tally, value: string | undefined): void {
  const key = value || NOT_RECORDED;
  tally.set(key, (tally.get(key) ?? 0) + 1);
}
