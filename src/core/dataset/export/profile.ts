import type { Task } from "../../task/row";
import type { Split } from "../split-record";
import { publicModelName, withoutLocalPaths } from "./anonymise";

export interface SourceProfile extends Record<Split, number> {
  licences: Set<string>;
  credits: Set<string>;
}

/** How many tasks have each value. */
export type Tally = Map<string, number>;

const NOT_RECORDED = "not recorded";

/** What the card counts of a task, its source's path aside. Most tasks share theirs with thousands of others. */
interface Traits {
  licence: string;
  credit?: string;
  domain?: string;
  recipe?: string;
  writer?: string;
  acceptedBy?: string;
  students?: string[];
  dismissed?: string[];
  isEdited: boolean;
  optionCount: number;
}

const traitsOf = (task: Task): Traits => ({
  licence: task.source?.licence ?? "",
  credit: task.source?.credit,
  domain: task.domain,
  recipe: task.recipe,
  writer: task.model,
  acceptedBy: task.accepted?.by,
  students: task.measurements?.filter(({ role }) => role === "student").map(({ model }) => model),
  dismissed: task.dismissed,
  isEdited: task.verbatim === false,
  optionCount: task.options.length,
});

/** A quick test, which two equal lists fail. */
function areAlike(one: Traits, other: Traits): boolean {
  for (const key in one) if (one[key as keyof Traits] !== other[key as keyof Traits]) return false;
  return true;
}

const madePublic = (traits: Traits): Traits => ({
  ...traits,
  licence: withoutLocalPaths(traits.licence) || NOT_RECORDED,
  credit: traits.credit && withoutLocalPaths(traits.credit),
  writer: traits.writer && publicModelName(traits.writer),
  acceptedBy: traits.acceptedBy && `a ${traits.acceptedBy}`,
  students: traits.students?.map(publicModelName),
});

/** Keeps a little of each task until its side is known. */
export class Profiler {
  private readonly known = new Map<string, Traits>();
  private latest?: { own: Traits; shared: Traits };
  private readonly traits: Traits[] = [];
  private readonly paths: string[] = [];

  add(task: Task): void {
    const own = traitsOf(task);
    if (!this.latest || !areAlike(own, this.latest.own)) {
      const key = JSON.stringify(own);
      const shared = this.known.get(key) ?? madePublic(own);
      this.known.set(key, shared);
      this.latest = { own, shared };
    }
    this.traits.push(this.latest.shared);
    // A run of tasks from one source shares one string.
    const [path = "", last] = [task.source?.path, this.paths.at(-1)];
    this.paths.push(path === last ? last : path);
  }

  /** Of the tasks that have a side. */
  profile(splits: readonly (Split | undefined)[]): Profile {
    const profile = new Profile();
    this.traits.forEach((traits, position) => {
      const split = splits[position];
      if (split) profile.add(this.paths[position] ?? "", traits, split);
    });
    return profile;
  }
}

/** What the dataset card says of the tasks. */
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

  add(path: string, traits: Traits, split: Split): void {
    const { licence, credit } = traits;
    let source = this.sources.get(path);
    if (!source)
      this.sources.set(path, (source = { train: 0, validation: 0, licences: new Set(), credits: new Set() }));
    source[split]++;
    source.licences.add(licence);
    if (credit) source.credits.add(credit);

    count(this.licences, licence);
    count(this.domains, traits.domain);
    count(this.recipes, traits.recipe);
    count(this.writers, traits.writer);
    count(this.acceptedBy, traits.acceptedBy);
    for (const student of traits.students ?? []) count(this.students, student);
    for (const rule of traits.dismissed ?? []) count(this.dismissed, rule);
    if (traits.isEdited) this.notVerbatim++;
    this.luckyGuesses += 1 / traits.optionCount;
  }
}

export function count(tally: Tally, value: string | undefined): void {
  const key = value || NOT_RECORDED;
  tally.set(key, (tally.get(key) ?? 0) + 1);
}
