import type { Dataset } from "../../core/dataset/dataset";
import { collect, type Filter, matchingDrafts } from "../../core/workflows/catalogue";
import { countDrafts } from "../../core/workflows/open-drafts";
import { DraftSession } from "../panel/draft-session";
import type { Services } from "../services";

/** The order in which drafts come up for a decision, and the way back through those already passed. */
export class ReviewQueue {
  /** Drafts that have not been passed, whatever the filter. */
  left = 0;
  private readonly passed: DraftSession[] = [];

  constructor(
    private readonly services: Services,
    private readonly dataset: Dataset,
    private readonly filter: Filter,
  ) {}

  get canGoBack(): boolean {
    return this.passed.length > 0;
  }

  /** The first draft that has not come up yet. A running batch may add more later. */
  async next(current?: DraftSession): Promise<DraftSession | undefined> {
    const seen = [...this.passed, ...(current ? [current] : [])].map((session) => session.draft.id);
    const [draft] = await collect(matchingDrafts(this.dataset, this.filter, seen), 1);
    this.left = await countDrafts(this.dataset, seen);
    if (draft && current) this.passed.push(current);
    return draft && new DraftSession(this.services, this.dataset, draft);
  }

  /** The last draft that was passed, with its decision taken back. */
  async back(): Promise<DraftSession | undefined> {
    const session = this.passed.pop();
    if (session && session.status !== "open") await session.act({ type: "undo" });
    this.left += session ? 1 : 0;
    return session;
  }
}
