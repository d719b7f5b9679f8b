import { wholePercent } from "../core/task/text";
import type { Comparison, RunReport } from "../core/training/run-report";

const BARS = "▁▂▃▄▅▆▇█";
const CURVE_WIDTH = 50;

/** How a run went, for a terminal. */
export function describeResults(report: RunReport): string[] {
  const { comparisons, notes, modelFolder } = report;
  return [
    ...describeRewards(report),
    ...comparisons.flatMap(describeComparison),
    ...notes.map((note) => `Note: ${note}`),
    ...(modelFolder ? [`The trained model is in ${modelFolder} on the cluster.`] : []),
  ];
}

export function describeRun(report: RunReport): string[] {
  return [
    `${report.id} ${report.state}`,
    `Status: ${report.status}`,
    `Sent: ${report.sentAt}`,
    ...report.receipt.map(({ label, value }) => `${label}: ${value}`),
    ...describeResults(report),
    ...(report.problem ? [`Problem: ${report.problem}`] : []),
  ];
}

function describeComparison({ title, total, before, after, chance, verdict }: Comparison): string[] {
  const withRange = ({ value, low, high }: Comparison["before"]): string =>
    `${wholePercent(value)} (${wholePercent(low)} to ${wholePercent(high)})`;
  const figures = [
    `before ${withRange(before)}`,
    after && `after ${withRange(after)}`,
    chance && `chance ${wholePercent(chance)}`,
  ];
  return [
    `${title} (${total}), with 95% intervals: ${figures.filter(Boolean).join(", ")}`,
    ...(verdict ? [verdict] : []),
  ];
}

function describeRewards({ rewards, chance }: RunReport): string[] {
  const size = Math.ceil(rewards.length / CURVE_WIDTH);
  const means: number[] = [];
  for (let start = 0; start < rewards.length; start += size) {
    const stretch = rewards.slice(start, start + size);
    means.push(stretch.reduce((sum, { reward }) => sum + reward, 0) / stretch.length);
  }
  const [first, last] = [means[0], means.at(-1)];
  if (first === undefined || last === undefined) return [];
  const curve = means.map((mean) => BARS[Math.round(Math.min(1, Math.max(0, mean)) * (BARS.length - 1))]).join("");
  return [
    `Training reward: ${wholePercent(first)} ${curve} ${wholePercent(last)}${chance ? `, chance ${wholePercent(chance)}` : ""}`,
  ];
}
