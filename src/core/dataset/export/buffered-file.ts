import type { FileHandle } from "node:fs/promises";

const BATCH_BYTES = 1 << 20;
const WRITES_PER_FLUSH = 128;
/** The most that one UTF-16 code unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;

/** Gathers small pieces into large writes, and fills one buffer while the other is being written. */
export class BufferedFile {
  private filling = Buffer.allocUnsafe(2 * BATCH_BYTES);
  private spare = Buffer.allocUnsafe(2 * BATCH_BYTES);
  private used = 0;
  private writing: Promise<unknown> = Promise.resolve();
  private flushing = Promise.resolve();
  private sent = 0;

  /** A file that `isKept` is flushed as it grows, so that the disk works meanwhile and not only at the end. */
  constructor(
    private readonly handle: FileHandle,
    private readonly isKept = true,
  ) {}

  /** Time to `send`. */
  get isFull(): boolean {
    return this.used >= BATCH_BYTES;
  }

  /** Returns its length in bytes. */
  add(piece: string | Buffer): number {
    const most = this.used + piece.length * (typeof piece === "string" ? BYTES_PER_UNIT : 1);
    if (most > this.filling.length) this.filling = Buffer.concat([this.filling], 2 * most);
    const length =
      typeof piece === "string" ? this.filling.write(piece, this.used) : piece.copy(this.filling, this.used);
    this.used += length;
    return length;
  }

  /** Starts a write, and waits only for the one before it. A later call reports a failure. */
  async send(): Promise<void> {
    await this.writing;
    this.writing = this.handle.writeFile(this.filling.subarray(0, this.used));
    if (this.isKept && ++this.sent % WRITES_PER_FLUSH === 0) {
      this.flushing = this.flushing.then(() => this.handle.datasync());
      this.flushing.catch(() => undefined);
    }
    this.writing.catch(() => undefined);
    [this.filling, this.spare, this.used] = [this.spare, this.filling, 0];
  }

  async finish(): Promise<void> {
    await this.send();
    await Promise.all([this.writing, this.flushing]);
  }
}
