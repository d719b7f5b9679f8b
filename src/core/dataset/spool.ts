import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeCacheFolder } from "./folders";
import { Column } from "./columns";
import { explainFileError } from "./file-errors";

const IN_MEMORY_BYTES = 1 << 20;

const files = new FinalizationRegistry<number>(closeSync);

/** A list that may be too long for memory. Its file has no name, so nothing is left however the program ends. */
export class Spool<Item> {
  private readonly ends = new Column();
  private file?: number;
  private written = { count: 0, bytes: 0 };
  private waiting: string[] = [];

  constructor(private readonly cacheFolder: string) {}

  get length(): number {
    return this.ends.length;
  }

  push(item: Item): void {
    const json = JSON.stringify(item);
    const end = this.ends.at(this.length - 1) + Buffer.byteLength(json);
    this.ends.push(end);
    this.waiting.push(json);
    if (end - this.written.bytes > IN_MEMORY_BYTES) this.spill(end);
  }

  at(position: number): Item {
    if (this.file === undefined || position >= this.written.count)
      return JSON.parse(this.waiting[position - this.written.count] ?? "") as Item;
    const start = this.ends.at(position - 1);
    const bytes = Buffer.allocUnsafe(this.ends.at(position) - start);
    readSync(this.file, bytes, 0, bytes.length, start);
    return JSON.parse(bytes.toString()) as Item;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let position = 0; position < this.length; position++) yield this.at(position);
  }

  private spill(bytes: number): void {
    try {
      writeFileSync((this.file ??= this.open()), this.waiting.join(""));
    } catch (error) {
      throw explainFileError(error, this.cacheFolder);
    }
    [this.written, this.waiting] = [{ count: this.length, bytes }, []];
  }

  private open(): number {
    makeCacheFolder(this.cacheFolder);
    const path = join(this.cacheFolder, randomUUID());
    const file = openSync(path, "ax+", 0o600);
    files.register(this, file);
    unlinkSync(path);
    return file;
  }
}
