/** Below this, a string is not worth the calls. */
const LONG = 64;
/** An escaped control character, `\u0001`, is the longest that one code unit gets. */
const MOST_BYTES_PER_UNIT = 6;

const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const escaped = JSON.stringify(String.fromCharCode(byte)).slice(1, -1);
  return escaped.length > 1 ? [...Buffer.from(escaped)] : undefined;
});

/**
 * Writes what `JSON.stringify` would, as UTF-8. That takes long strings a character at a time,
 * and would be the largest cost of an export.
 */
export class JsonBytes {
  private output = Buffer.alloc(0);
  private outputView = viewOf(this.output);
  private text = Buffer.alloc(0);
  private textView = viewOf(this.text);
  private used = 0;
  /** JSON that is yet to be written. */
  private pending = "";

  /** The next call writes over the result. The value has only plain objects, arrays, numbers and well-formed strings. */
  lineOf(value: unknown): Buffer {
    this.used = 0;
    this.add(value);
    this.pending += "\n";
    this.writePending(0);
    return this.output.subarray(0, this.used);
  }

  private add(value: unknown): void {
    if (typeof value === "string" && value.length >= LONG) return this.addLongString(value);
    if (typeof value !== "object" || value === null) return void (this.pending += JSON.stringify(value));
    let separator = "";
    if (Array.isArray(value)) {
      this.pending += "[";
      for (const item of value) {
        this.pending += separator;
        this.add(item);
        separator = ",";
      }
      this.pending += "]";
    } else {
      this.pending += "{";
      for (const key in value) {
        this.pending += `${separator}"${key}":`;
        this.add((value as Record<string, unknown>)[key]);
        separator = ",";
      }
      this.pending += "}";
    }
  }

  private addLongString(value: string): void {
    this.pending += '"';
    this.writePending(value.length);
    if (this.text.length < 3 * value.length) this.textView = viewOf((this.text = Buffer.alloc(6 * value.length)));
    const { text, textView, output, outputView } = this;
    const length = text.write(value);
    let used = this.used;
    let at = 0;
    while (at < length) {
      for (; at + 4 <= length; at += 4, used += 4) {
        const four = textView.getInt32(at, true);
        if (needsEscape(four)) break;
        outputView.setInt32(used, four, true);
      }
      if (at === length) break;
      const byte = text[at++] ?? 0;
      const escape = ESCAPES[byte];
      if (escape) for (const part of escape) output[used++] = part;
      else output[used++] = byte;
    }
    this.used = used;
    this.pending = '"';
  }

  /** Leaves room for this many more code units. */
  private writePending(units: number): void {
    const most = this.used + MOST_BYTES_PER_UNIT * (this.pending.length + units);
    if (most > this.output.length) this.outputView = viewOf((this.output = Buffer.concat([this.output], 2 * most)));
    this.used += this.output.write(this.pending, this.used);
    this.pending = "";
  }
}

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Whether any of four bytes is a control character, a quote or a backslash: subtracting from it would borrow. */
function needsEscape(four: number): boolean {
  const borrows = (four - 0x20202020) | ((four ^ 0x22222222) - 0x01010101) | ((four ^ 0x5c5c5c5c) - 0x01010101);
  return (borrows & ~four & 0x80808080) !== 0;
}
