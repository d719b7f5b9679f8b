const EMPTY = -1;
const MOST_FULL = 0.7;

/**
 * A map from hashes, which are whole numbers, to positions or counts. At a million entries a `Map` takes several times
 * the memory and the time, since it makes an object of each key that is over 31 bits.
 */
export class NumberMap {
  size = 0;
  private keys: Float64Array;
  private values: Int32Array;

  constructor(expectedSize = 0) {
    const slots = 2 ** Math.ceil(Math.log2(Math.max(8, expectedSize) / MOST_FULL));
    this.keys = new Float64Array(slots);
    this.values = new Int32Array(slots).fill(EMPTY);
  }

  get(key: number): number | undefined {
    const value = this.values[this.slotOf(key)];
    return value === EMPTY ? undefined : value;
  }

  /** `value` is from 0 to 2³¹ − 1. */
  set(key: number, value: number): void {
    this.put(this.slotOf(key), key, value);
  }

  /** Sets the value only if the key has none. Returns the one that it had. */
  claim(key: number, value: number): number | undefined {
    const slot = this.slotOf(key);
    const known = this.values[slot];
    if (known !== EMPTY) return known;
    this.put(slot, key, value);
    return undefined;
  }

  private slotOf(key: number): number {
    const { keys, values } = this;
    const last = keys.length - 1;
    let slot = Math.imul(key, 0x9e3779b1) >>> Math.clz32(last);
    while (values[slot] !== EMPTY && keys[slot] !== key) slot = (slot + 1) & last;
    return slot;
  }

  private put(slot: number, key: number, value: number): void {
    if (this.values[slot] === EMPTY) this.size++;
    this.keys[slot] = key;
    this.values[slot] = value;
    if (this.size > MOST_FULL * this.keys.length) this.grow();
  }

  private grow(): void {
    const { keys, values } = this;
    this.keys = new Float64Array(2 * keys.length);
    this.values = new Int32Array(2 * keys.length).fill(EMPTY);
    this.size = 0;
    for (let slot = 0; slot < keys.length; slot++) {
      const value = values[slot] ?? EMPTY;
      if (value !== EMPTY) this.set(keys[slot] ?? 0, value);
    }
  }
}
