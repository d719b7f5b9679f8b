import { Column } from "../dataset/columns";
import { Spool } from "../dataset/spool";
import type { Draft } from "../task/draft";

const GOLDEN_TURN = (Math.sqrt(5) - 1) / 2;

/** Passages for the model, kept on disk, in an order whose every beginning is spread over all the text. */
export class WaitingPassages {
  private readonly drafts: Spool<Draft>;
  private readonly tokens = new Column();
  private readonly untried = new Spread();
  /** These go last, so that they cannot hold up the new ones. */
  private readonly failedBefore = new Spread();

  constructor(cacheFolder: string) {
    this.drafts = new Spool(cacheFolder);
  }

  get length(): number {
    return this.tokens.length;
  }

  /** For an estimate, all are added without their drafts. */
  add(draft: Draft | undefined, tokens: number, hasFailed: boolean): void {
    (hasFailed ? this.failedBefore : this.untried).push(this.length);
    this.tokens.push(tokens);
    if (draft) this.drafts.push(draft);
  }

  at(turn: number): Draft | undefined {
    return turn < this.drafts.length ? this.drafts.at(this.positionAt(turn)) : undefined;
  }

  tokensOfFirst(count: number): number {
    let sum = 0;
    for (let turn = 0; turn < count; turn++) sum += this.tokens.at(this.positionAt(turn));
    return sum;
  }

  private positionAt(turn: number): number {
    const { untried, failedBefore } = this;
    return turn < untried.length ? untried.inTurn(turn) : failedBefore.inTurn(turn - untried.length);
  }
}

/** Steps of the golden ratio round a circle always land in one of the widest gaps left. */
class Spread extends Column {
  private stride?: number;

  override push(value: number): void {
    super.push(value);
    this.stride = undefined;
  }

  inTurn(turn: number): number {
    return this.at((turn * (this.stride ??= strideFor(this.length))) % this.length);
  }
}

/** The step nearest to the golden one that comes to every place once. */
function strideFor(count: number): number {
  const golden = Math.round(count * GOLDEN_TURN);
  for (let distance = 0; ; distance++) {
    const stride = [golden - distance, golden + distance].find((step) => commonDivisor(step, count) === 1);
    if (stride !== undefined) return stride;
  }
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));
