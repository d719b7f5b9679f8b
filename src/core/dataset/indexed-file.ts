import { join } from "node:path";
import { codeOf, GooseError } from "../errors";
import { pacer } from "../pace";
import { appendLines, dropTornLine } from "./append";
import { changedError, explainFileError } from "./file-errors";
import { cacheFolderIn } from "./folders";
import { loadIndex, saveIndex } from "./index-file";
import type { LineIndex } from "./line-index";
import { readLines, readRanges } from "./lines";
import { withLock } from "./locked-file";
import { assertKnownFormat } from "./newer-format";
import { putInPlace, withAside } from "./replace";
import { type Descent, Seal } from "./seal";
import { stampOf } from "./stamp";

/** How often to start again when another program changes the file meanwhile. */
const ATTEMPTS = 10;
const LINES_PER_PAUSE = 64;
/** Less than this is read again in a moment. */
const WORTH_SAVING_BYTES = 1 << 20;
/** Saving a growing index takes no more than about a fiftieth of the time. */
const SAVE_SPACING = { leastMs: 2000, timesItsCost: 50 };

/** A line's new text with its line end, null to drop it, or undefined to copy it. */
export type LineEdit = (line: Buffer, row: number) => string | null | undefined;

interface Known<Index> extends Descent {
  index: Index;
  savedBytes: number;
}

/** A file of lines with an index that follows it. Only what is sealed as appended is spared a new reading. */
export class IndexedFile<Index extends LineIndex> {
  private readonly seal: Seal;
  private readonly indexPath: string;
  private known?: Known<Index>;
  /** Why the file cannot be used in the state that it was last found in. */
  private refusal?: { stamp: string; error: GooseError };
  private reading: Promise<unknown> = Promise.resolve();
  private nextSave = 0;

  constructor(
    readonly path: string,
    private readonly cache: { workFolder: string; name: string },
    private readonly emptyIndex: () => Index,
  ) {
    this.seal = new Seal(join(cacheFolderIn(cache.workFolder), `${cache.name}.seal`));
    this.indexPath = join(cacheFolderIn(cache.workFolder), `${cache.name}.index`);
  }

  /** The same object for as long as the file only grows. */
  async index(): Promise<Index> {
    return (await this.current()).index;
  }

  /** The lines in the rows that are chosen, all from the state of the file that the index describes. */
  async read(choose: (index: Index) => number[]): Promise<{ index: Index; rows: number[]; lines: Buffer[] }> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const index = await this.index();
      const rows = choose(index);
      if (rows.length === 0) return { index, rows, lines: [] };
      const ranges = rows.map((row) => index.bytesOf(row));
      const lines = await readRanges(this.path, ranges).catch((error: unknown) => this.unlessGone(error));
      if (lines && (await this.index()) === index) return { index, rows, lines };
    }
    throw changedError(this.path);
  }

  /** Appends the lines that are decided on under the lock, and flushes them. `decide` may be asked more than once. */
  async append<T>(decide: (index: Index) => Promise<{ lines: readonly string[]; answers: T }>): Promise<T> {
    return this.asWriter(async (target) => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const known = await this.current();
        const { lines, answers } = await decide(known.index);
        if (lines.length === 0 || (await appendLines(target, this.seal, known, lines))) return answers;
      }
      throw changedError(this.path);
    });
  }

  /** Replaces the file at one stroke, unless there is no edit to make. */
  rewrite(editFor: (index: Index) => LineEdit | undefined): Promise<void> {
    return this.asWriter(async (target) => {
      const before = await this.current();
      const [edit, index] = [editFor(before.index), this.emptyIndex()];
      if (!edit) return;
      await withAside(target, editedLines(target, edit, before.index, index), (aside) =>
        this.inTurn(async () => {
          const stamp = await putInPlace(aside, target, before.stamp);
          this.known = stamp && (await this.saved({ index, stamp, origin: stamp.text, savedBytes: 0 }));
        }),
      );
    });
  }

  /** Clears up after a writer that was killed, if there was one. */
  async recover(): Promise<void> {
    if (this.seal.read()?.writing) await this.asWriter(() => Promise.resolve());
  }

  private async asWriter<T>(work: (target: string) => Promise<T>): Promise<T> {
    // Reading a large file for the first time should not hold up other writers.
    await this.current();
    return withLock(this.path, async (target) => {
      await dropTornLine(target, this.seal);
      return work(target);
    });
  }

  private current(): Promise<Known<Index>> {
    return this.inTurn(() => this.catchUp());
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.reading.then(work);
    this.reading = turn.catch(() => undefined);
    return turn;
  }

  private async catchUp(): Promise<Known<Index>> {
    try {
      const { text } = stampOf(this.path);
      if (this.known?.stamp.text === text) return this.known;
      if (this.refusal?.stamp === text) throw this.refusal.error;
      if (!this.known) await assertKnownFormat(this.cache.workFolder);
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const known = await this.readOn(await this.seal.descentOf(this.path));
        const isIntact = known && (await this.seal.descentOf(this.path)).origin === known.origin;
        if (isIntact) return (this.known = await this.saved(known));
      }
      throw changedError(this.path);
    } catch (error) {
      throw explainFileError(error, this.path);
    }
  }

  private async readOn({ stamp, origin }: Descent): Promise<Known<Index> | undefined> {
    const earlier = this.known?.origin === origin ? this.known : undefined;
    this.known = undefined;
    const index = earlier?.index ?? this.emptyIndex();
    if (!earlier && stamp.size >= WORTH_SAVING_BYTES) await loadIndex(this.indexPath, index, origin);
    const savedBytes = earlier?.savedBytes ?? index.byteCount;
    const pause = pacer();
    try {
      for await (const line of readLines(this.path, index.byteCount, stamp.size)) {
        index.add(line);
        if (index.lineCount % LINES_PER_PAUSE === 0) await pause();
      }
    } catch (error) {
      if (error instanceof GooseError) this.refusal = { stamp: stamp.text, error };
      return this.unlessGone(error);
    }
    return { index, stamp, origin, savedBytes };
  }

  private async saved(known: Known<Index>): Promise<Known<Index>> {
    const { index, origin, savedBytes } = known;
    const started = performance.now();
    const isDue = index.byteCount - savedBytes >= WORTH_SAVING_BYTES && (savedBytes === 0 || started >= this.nextSave);
    // A file with nothing of ours in it was named by mistake, and gets no folder beside it.
    if (!isDue || index.facts.count === 0) return known;
    await saveIndex(this.indexPath, index, origin);
    this.nextSave = started + Math.max(SAVE_SPACING.leastMs, SAVE_SPACING.timesItsCost * (performance.now() - started));
    return { ...known, savedBytes: index.byteCount };
  }

  /** Git removes a file before it writes the new one. */
  private unlessGone(error: unknown): undefined {
    if (codeOf(error) !== "ENOENT") throw explainFileError(error, this.path);
  }
}

/** Fills `after` as it goes, so that the new file need not be read. */
async function* editedLines<Index extends LineIndex>(
  path: string,
  edit: LineEdit,
  before: Index,
  after: Index,
): AsyncGenerator<Buffer> {
  const pause = pacer();
  let row = 0;
  for await (const line of readLines(path)) {
    const text = edit(line, row);
    const edited = typeof text === "string" ? Buffer.from(text) : undefined;
    if (edited) after.add(edited);
    else if (text !== null) after.carryOver(line, before, row);
    if (text !== null) yield edited ?? line;
    if (++row % LINES_PER_PAUSE === 0) await pause();
  }
}
