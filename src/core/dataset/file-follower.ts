import { statSync, type Stats } from "node:fs";
import { explainFileError } from "./file-errors";
import { endsLine, readLines, readRanges } from "./lines";

/** Keeps a summary of a file of lines up to date, reading only what was appended unless the file was rewritten. */
export class FileFollower<Summary> {
  private summary: Summary;
  private seen?: { inode: number; modified: number; size: number; lastLine: Buffer };
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly path: string,
    private readonly empty: () => Summary,
    private readonly add: (summary: Summary, line: Buffer) => void,
  ) {
    this.summary = empty();
  }

  current(): Promise<Summary> {
    const turn = this.reading.then(() => this.catchUp());
    this.reading = turn.catch(() => (this.seen = undefined));
    return turn;
  }

  private async catchUp(): Promise<Summary> {
    const stats = this.look();
    if (!stats) {
      this.seen = undefined;
      return (this.summary = this.empty());
    }
    const seen = this.seen?.inode === stats.ino ? this.seen : undefined;
    if (seen?.size === stats.size && seen.modified === stats.mtimeMs) return this.summary;

    try {
      const resumed =
        seen && stats.size > seen.size && (await this.stillHas(seen.lastLine, seen.size)) ? seen : undefined;
      if (!resumed) this.summary = this.empty();
      let { size, lastLine }: { size: number; lastLine: Buffer } = resumed ?? { size: 0, lastLine: Buffer.alloc(0) };
      for await (const line of readLines(this.path, size)) {
        this.add(this.summary, line);
        size += line.length;
        lastLine = line;
      }
      this.seen = { inode: stats.ino, modified: stats.mtimeMs, size, lastLine: Buffer.from(lastLine) };
      return this.summary;
    } catch (error) {
      throw explainFileError(error, this.path);
    }
  }

  private look(): Stats | undefined {
    try {
      return statSync(this.path, { throwIfNoEntry: false });
    } catch (error) {
      throw explainFileError(error, this.path);
    }
  }

  private async stillHas(line: Buffer, end: number): Promise<boolean> {
    const [found] = await readRanges(this.path, [{ start: end - line.length, end }]);
    return endsLine(line) && found?.equals(line) === true;
  }
}
