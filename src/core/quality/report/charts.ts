import { rightOption } from "../../task/question";
import { excerpt } from "../../task/text";
import type { Estimate } from "../../statistics";
import { type Html, markup } from "./html";
import type { Example, Group } from "./survey";

export interface Bar {
  label: string;
  /** From 0 to 1. */
  share: number;
  figure: string;
  tone: "plain" | "good" | "bad" | "caution" | "grey";
  group?: Group;
  interval?: Estimate;
  chance?: number;
}

/** Where a task's line number leads. */
export type LinkTo = (example: Example) => string;

const across = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Bars that open to list their tasks, with no script. Those past `shown` are folded away. */
export function chart(bars: readonly Bar[], linkTo: LinkTo, shown = 10): Html {
  const rows = bars.map((bar) => row(bar, linkTo));
  const rest = rows.slice(shown);
  return markup`${rows.slice(0, shown)}${rest.length > 0 && markup`<details class="more"><summary>${rest.length} more</summary>${rest}</details>`}`;
}

function row({ label, share, figure, tone, group, interval, chance }: Bar, linkTo: LinkTo): Html {
  const whisker = interval && markup`<line x1="${across(interval.low)}" x2="${across(interval.high)}" y1="9" y2="9"/>`;
  const reference =
    chance !== undefined &&
    markup`<line class="chance" x1="${across(chance)}" x2="${across(chance)}" y1="-4" y2="22"/>`;
  const cells = markup`<span>${label}</span><svg aria-hidden="true"><rect width="${across(share)}" y="2" height="14" rx="2"/>${whisker}${reference}</svg><span>${figure}</span>`;
  if (!group) return markup`<div class="bar ${tone}">${cells}</div>\n`;
  const unlisted = group.count - group.examples.length;
  const items = group.examples.map((example) => item(example, linkTo));
  return markup`<details><summary class="bar ${tone}">${cells}</summary><ul>${items}${unlisted > 0 && markup`<li>and ${unlisted} more</li>`}</ul></details>\n`;
}

function item(example: Example, linkTo: LinkTo): Html {
  const { line, task, note } = example;
  const name = task ? markup`<a href="${linkTo(example)}">Line ${line}</a>` : `Line ${line}`;
  const hidden =
    task && markup` <span class="note" dir="auto">“${excerpt(rightOption(task) ?? task.question, 80)}”</span>`;
  return markup`<li>${name}: ${note}${hidden}</li>`;
}
