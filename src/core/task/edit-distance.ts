const BLOCK = 32;

/** For each code unit, the rows of the current block that hold it. */
const rowsWith = new Int32Array(0x10000);

/** Levenshtein's distance, in code units. */
export function editDistance(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shorter - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return bitParallelDistance(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
}

/** The code unit of each column, and how the distance changes there along the last row so far: bit 0 up, bit 1 down. */
let columnUnits = new Uint16Array(0);
let columnSteps = new Uint8Array(0);

/**
 * Myers' algorithm (1999), 32 rows of the table at a time. It is most of the cost of a task's options, and
 * fastest-levenshtein, which the tests compare it with, takes half as long again because it branches on each carry.
 */
function bitParallelDistance(rows: string, columns: string): number {
  const width = columns.length;
  if (columnUnits.length < width) [columnUnits, columnSteps] = [new Uint16Array(2 * width), new Uint8Array(2 * width)];
  const units = columnUnits;
  const steps = columnSteps;
  for (let column = 0; column < width; column++) {
    units[column] = columns.charCodeAt(column);
    steps[column] = 1;
  }
  for (let first = 0; first < rows.length; first += BLOCK) {
    const last = Math.min(BLOCK, rows.length - first) - 1;
    for (let row = 0; row <= last; row++) {
      const unit = rows.charCodeAt(first + row);
      rowsWith[unit] = (rowsWith[unit] ?? 0) | (1 << row);
    }
    sweep(units, steps, width, last);
    for (let row = 0; row <= last; row++) rowsWith[rows.charCodeAt(first + row)] = 0;
  }
  let distance = rows.length;
  for (let column = 0; column < width; column++) distance += ((steps[column] ?? 0) & 1) - ((steps[column] ?? 0) >> 1);
  return distance;
}

/** Carries `steps` from above a block to its row `last`. */
function sweep(units: Uint16Array, steps: Uint8Array, width: number, last: number): void {
  let rises = -1;
  let falls = 0;
  for (let column = 0; column < width; column++) {
    const step = steps[column] ?? 0;
    const matches = rowsWith[units[column] ?? 0] ?? 0;
    const seeded = matches | (step >> 1);
    const across = (((seeded & rises) + rises) ^ rises) | seeded;
    const up = falls | ~(across | rises);
    const down = rises & across;
    steps[column] = ((up >>> last) & 1) | (((down >>> last) & 1) << 1);
    const upAbove = (up << 1) | (step & 1);
    const along = matches | falls;
    rises = (down << 1) | (step >> 1) | ~(along | upAbove);
    falls = upAbove & along;
  }
}
