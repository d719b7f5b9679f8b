import type { VNode } from "preact";
import { wholePercent } from "../../src/core/task/text";
import type { RunReport } from "../../src/core/training/run-report";

const MOST_DOTS = 500;
/** The line averages this share of the rollouts so far, because each alone is mostly noise. */
const SMOOTHING = 0.2;
const GRID = [0, 0.5, 1];

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export function RewardCurve({ report: { rewards, totalSteps, chance } }: { report: RunReport }): VNode {
  const values = rewards.map(({ reward }) => reward);
  // The user's own program may reward on another scale.
  const [least, most] = [values.reduce((a, b) => Math.min(a, b), 0), values.reduce((a, b) => Math.max(a, b), 1)];
  const isShare = least === 0 && most === 1;
  const label = (value: number): string => (isShare ? wholePercent(value) : value.toPrecision(2));
  const x = (step: number): number => (100 * step) / Math.max(1, totalSteps, rewards.at(-1)?.step ?? 0);
  const y = (reward: number): number => (100 * (most - reward)) / (most - least);

  const stretch = Math.ceil(rewards.length * SMOOTHING);
  const stride = Math.ceil(rewards.length / MOST_DOTS);
  const shown = rewards.flatMap((point, index) =>
    index % stride ? [] : { ...point, trend: mean(values.slice(Math.max(0, index + 1 - stretch), index + 1)) },
  );
  const mixed = rewards.flatMap((point) => point.mixed ?? []);
  const summary = `Reward went from ${label(mean(values.slice(0, stretch)))} to ${label(mean(values.slice(-stretch)))}.`;
  return (
    <figure>
      <svg class="curve" role="img" aria-label={summary}>
        {GRID.map((share) => (
          <g key={share}>
            <line class="grid" x1="0" x2="100%" y1={`${100 - 100 * share}%`} y2={`${100 - 100 * share}%`} />
            <text x="-8" y={`${100 - 100 * share}%`} dy="4" text-anchor="end">
              {label(least + share * (most - least))}
            </text>
          </g>
        ))}
        {chance && isShare && (
          <g>
            <line class="chance" x1="0" x2="100%" y1={`${y(chance)}%`} y2={`${y(chance)}%`} />
            <text x="100%" y={`${y(chance)}%`} dy="-5" text-anchor="end">
              chance {wholePercent(chance)}
            </text>
          </g>
        )}
        {shown.map(({ step, reward }, index) => (
          <circle key={index} cx={`${x(step)}%`} cy={`${y(reward)}%`} r="2.5" />
        ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <polyline points={shown.map(({ step, trend }) => `${x(step)},${y(trend)}`).join(" ")} />
        </svg>
        <text x="0" y="100%" dy="16">
          step 0
        </text>
        <text x="100%" y="100%" dy="16" text-anchor="end">
          {totalSteps}
        </text>
      </svg>
      <figcaption class="caption">
        {summary} Each dot is one rollout, and the line is their running mean. These are the tasks that the model trains
        on, so a rise does not show that it got better at others.
        {mixed.length > 0 &&
          ` ${wholePercent(mean(mixed))} of the tasks had both right and wrong replies; only those teach it anything.`}
      </figcaption>
    </figure>
  );
}
