import type { Dataset } from "../../core/dataset/dataset";
import { collect, type Filter, matchingDrafts } from "../../core/workflows/catalogue";
import { countDrafts, findDraft } from "../../core/workflows/open-drafts";
import { FixableError } from "../errors";
import { DraftSession } from "../panel/draft-session";
import type { Services } from "../services";

/** The order in which drafts come up for a decision, and the way back through those already passed. */
export class ReviewQueue {
  /** Drafts that have not been passed, whatever the filter. */
  left = 0;
  private readonly passed: DraftSession[] = [];
  /** The panel may be showing this one already, so it keeps its turn even if a batch adds one before it. */
  private promised?: { id: string; after?: DraftSession };

  constructor(
    private readonly services: Services,
    private readonly dataset: Dataset,
    private readonly filter: Filter,
  ) {}

  get canGoBack(): boolean {
    return this.passed.length > 0;
  }

  /** The first draft that has not come up yet. A running batch may add more later. */
  async peek(current?: DraftSession): Promise<DraftSession | undefined> {
    const { dataset, promised } = this;
    const kept = promised && promised.after === current ? await findDraft(dataset, promised.id) : undefined;
    const [draft] = kept ? [kept] : await collect(matchingDrafts(dataset, this.filter, this.seen(current)), 1);
    if (!draft) return undefined;
    this.promised = { id: draft.id, after: current };
    const session = new DraftSession(this.services, dataset, draft);
    await session.settled;
    return session;
  }

  /** Moves on to that draft. */
  async next(current?: DraftSession): Promise<DraftSession | undefined> {
    const session = await this.peek(current);
    this.left = await countDrafts(this.dataset, this.seen(current));
    if (session && current) this.passed.push(current);
    return session;
  }

  /** The last draft that was passed, with its decision taken back. */
  async back(): Promise<DraftSession | undefined> {
    const session = this.passed.at(-1);
    if (!session) return undefined;
    if (session.status !== "open") await session.act({ type: "undo" });
    const { status, notice } = session;
    if (status !== "open" && notice) throw new FixableError(notice.text, ...(notice.remedy ? [notice.remedy] : []));
    this.passed.pop();
    this.left++;
    return session;
  }

  private seen(current?: DraftSession): string[] {
    return [...this.passed, ...(current ? [current] : [])].map((session) => session.draft.id);
  }
}
