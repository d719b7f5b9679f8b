/** One measured value. Without a target it is only reported. */
export interface Figure {
  what: string;
  value: number;
  unit: string;
  atLeast?: number;
  atMost?: number;
  /** What the value was worked out from. */
  detail?: string;
}

export interface BenchOptions {
  /** Smaller sizes, for tuning. Such figures are not for the docs. */
  quick: boolean;
  /** An empty folder, removed afterwards. */
  scratch: string;
}

/** The default export of each `*.bench.ts`. It throws when something that it needs is missing. */
export type Benchmark = (options: BenchOptions) => AsyncIterable<Figure>;

const rounded = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en-GB");

export function describeFigure({ what, value, unit, atLeast, atMost, detail }: Figure): string {
  const most = atMost === undefined ? undefined : `at most ${rounded(atMost)}`;
  const target = atLeast === undefined ? most : `at least ${rounded(atLeast)}`;
  const isMet = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  const verdict = target ? (isMet ? "met " : "MISS") : "    ";
  const remarks = [target, detail].filter(Boolean).join("; ");
  return `${verdict}  ${what}: ${rounded(value)} ${unit}${remarks && ` (${remarks})`}`;
}
