import { numberHash } from "../hash";

/** Searching a column takes under a millisecond, so a program that asks only a few times needs no table. */
const SEARCHES_BEFORE_TABLE = 16;

/** Stands for a text in a column. It is never 0, which stands for none. */
export const keyOf = (text: string | undefined): number => (text === undefined ? 0 : numberHash(text) || 1);

/** A growing list of numbers, at eight bytes each, which the garbage collector need not walk. */
export class Column {
  length = 0;
  protected cells: Float64Array = new Float64Array(16);

  get values(): Float64Array {
    return this.cells.subarray(0, this.length);
  }

  at(row: number): number {
    return this.cells[row] ?? 0;
  }

  set(row: number, value: number): void {
    this.cells[row] = value;
  }

  push(value: number): void {
    if (this.length === this.cells.length) {
      const cells = new Float64Array(16 + Math.ceil(1.5 * this.length));
      cells.set(this.cells);
      this.cells = cells;
    }
    this.cells[this.length++] = value;
  }

  /** Makes these the values of a new column, without copying them. */
  adopt(values: Float64Array, length = values.length): this {
    [this.cells, this.length] = [values, length];
    return this;
  }
}

/** A column of keys, in which the last row with a key is quickly found. */
export class KeyColumn extends Column {
  /** Rows counted from 1, each at or after the slot that its key names. */
  private slots?: Uint32Array;
  private searches = 0;

  has(text: string): boolean {
    return this.rowOf(keyOf(text)) >= 0;
  }

  /** The keys so far, which later ones do not join. */
  asOfNow(): KeyColumn {
    return new KeyColumn().adopt(this.values);
  }

  /** -1 when no row has it. */
  rowOf(key: number): number {
    if (key === 0) return -1;
    if (!this.slots && ++this.searches <= SEARCHES_BEFORE_TABLE) return this.values.lastIndexOf(key);
    const slots = (this.slots ??= this.table());
    return (slots[this.slotOf(key, slots)] ?? 0) - 1;
  }

  override push(key: number): void {
    super.push(key);
    if (this.slots && this.length > 0.75 * this.slots.length) this.slots = undefined;
    if (this.slots && key !== 0) this.slots[this.slotOf(key, this.slots)] = this.length;
  }

  private table(): Uint32Array {
    const slots = new Uint32Array(2 ** Math.ceil(Math.log2(16 + 1.5 * this.length)));
    for (let row = 0; row < this.length; row++) {
      if (this.at(row) !== 0) slots[this.slotOf(this.at(row), slots)] = row + 1;
    }
    return slots;
  }

  private slotOf(key: number, slots: Uint32Array): number {
    const mask = slots.length - 1;
    let slot = key & mask;
    for (let row; (row = slots[slot]) && this.cells[row - 1] !== key;) slot = (slot + 1) & mask;
    return slot;
  }
}
