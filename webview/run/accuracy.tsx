import type { VNode } from "preact";
import { plural } from "../../src/core/task/text";
import { wholePercent } from "../../src/core/task/text";
import type { Comparison } from "../../src/core/training/run-report";

const along = (share: number): string => `${100 * share}%`;

/** Before and after on one scale from 0 to 100%, with chance marked through both. */
export function Accuracy({ comparison, awaited }: { comparison: Comparison; awaited: boolean }): VNode {
  const { title, total, before, after, chance, outcome, verdict } = comparison;
  const row = (name: string, share?: Comparison["before"]): VNode => (
    <tr class={name.toLowerCase()}>
      <th scope="row">{name}</th>
      <td class="figure">
        {share ? (
          <>
            <strong>{wholePercent(share.value)}</strong> ({wholePercent(share.low)} to {wholePercent(share.high)})
          </>
        ) : awaited ? (
          "When training ends"
        ) : (
          "Not measured"
        )}
      </td>
      <td class="scale">
        <svg aria-hidden="true">
          <line class="grid" x1="0" x2="100%" y1="50%" y2="50%" />
          {chance && <line class="chance" x1={along(chance)} x2={along(chance)} y1="0" y2="100%" />}
          {share && <line class="interval" x1={along(share.low)} x2={along(share.high)} y1="50%" y2="50%" />}
          {share && <circle cx={along(share.value)} cy="50%" r="5" />}
        </svg>
      </td>
    </tr>
  );
  return (
    <div class="comparison">
      <h3>
        {title} <span class="caption">{plural(total, "question")}</span>
      </h3>
      {verdict && <p class={`verdict ${outcome}`}>{verdict}</p>}
      <table>
        {row("Before", before)}
        {row("After", after)}
        <tr>
          {chance ? <th scope="row">Chance</th> : <td />}
          <td class="figure">{chance && wholePercent(chance)}</td>
          <td class="scale">
            <svg aria-hidden="true">
              {chance && <line class="chance" x1={along(chance)} x2={along(chance)} y1="0" y2="50%" />}
              <text x="0" y="70%">
                0
              </text>
              <text x="100%" y="70%" text-anchor="end">
                100%
              </text>
            </svg>
          </td>
        </tr>
      </table>
    </div>
  );
}
