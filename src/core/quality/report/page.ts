import { createHash } from "node:crypto";
import type { Task } from "../../task/row";
import { listOptions } from "../../task/student-prompt";
import { percent, plural } from "../../task/text";
import { type Verdict, VERDICTS } from "../difficulty";
import { type AuditResult, BLIND_RULE } from "../set-audit";
import { type Bar, chart, type LinkTo } from "./charts";
import { Html, markup } from "./html";
import { REPORT_STYLE } from "./style";
import { type Grouping, PASS_RATE_BINS, type StudentSurvey, type Survey } from "./survey";

const MAX_BARS = 60;
const VERDICT_TONES: Record<Verdict, Bar["tone"]> = {
  "too easy": "caution",
  effective: "good",
  unsolved: "bad",
  inconclusive: "grey",
};

/** One self-contained page. Without `linkTo` it carries the tasks that it lists, and its links lead to those. */
export function reportPage(survey: Survey, audit: AuditResult, title: string, linkTo?: LinkTo): string {
  const carried = new Map<number, Task>();
  const link: LinkTo =
    linkTo ??
    (({ line, task }) => {
      if (task) carried.set(line, task);
      return `#line-${line}`;
    });
  const students = [...survey.students.values()];
  const sections = markup`
<h2>Can a trick earn the reward?</h2>${blindRules(audit, survey.solvedBlindly, link)}
${students.length === 0 && markup`<h2>Difficulty</h2><p>Not measured yet. Measure the dataset with the model that you mean to train.</p>`}
${students.map((student) => difficulty(student, link))}
<h2>Findings</h2>${findings(survey, link)}
<h2>Sources</h2>${chart(countBars(survey.sources, survey.taskCount, "plain"), link)}
<h2>Domains</h2>${chart(countBars(survey.domains, survey.taskCount, "plain"), link)}`;
  const policy = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(REPORT_STYLE).digest("base64")}'`;
  return markup`<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title}</title><style>${new Html(REPORT_STYLE)}</style></head>
<body><main><h1>${title}</h1>
<p class="note">${plural(survey.taskCount, "task")}. Click a bar to list its tasks.</p>${sections}
${[...carried].map(([line, task]) => taskCard(line, task))}</main></body></html>
`.markup;
}

function countBars(grouping: Grouping, total: number, tone: Bar["tone"], order?: readonly string[]): Bar[] {
  const largestFirst = [...grouping].sort(([, a], [, b]) => b.count - a.count).map(([label]) => label);
  const bar = (label: string, count: number): Bar => ({
    label,
    share: count / (total || 1),
    figure: count.toLocaleString("en"),
    tone,
  });
  const bars = (order ?? largestFirst).map((label) => ({
    ...bar(label, grouping.get(label)?.count ?? 0),
    group: grouping.get(label),
  }));
  const rest = bars.splice(MAX_BARS);
  const restCount = rest.reduce((sum, { group }) => sum + (group?.count ?? 0), 0);
  return rest.length > 0 ? [...bars, bar(plural(rest.length, "other"), restCount)] : bars;
}

function blindRules(audit: AuditResult, solvedBlindly: Grouping, link: LinkTo): Html {
  const bars = audit.scores.map((score): Bar => ({
    label: score.rule,
    share: score.value,
    figure: percent(score.value),
    tone: score.beatsChance ? "bad" : "plain",
    group: solvedBlindly.get(score.rule),
    interval: score,
    chance: audit.chance,
  }));
  const finding = audit.findings.find(({ rule }) => rule === BLIND_RULE);
  return markup`<p class="verdict ${finding ? "bad" : "good"}">${finding?.message ?? "No blind rule beats chance by more than luck explains."}</p>
<p class="note">A blind rule picks an option by its form alone. The dashed line is chance, ${percent(audit.chance)}; the solid line is the 95% interval.${audit.isSample && ` The scores are from ${audit.basis}.`}</p>
${chart(bars, link, 6)}`;
}

function difficulty({ summary, verdicts, passRates, gaps }: StudentSurvey, link: LinkTo): Html {
  const { student, guesser } = summary.effectiveShare;
  const effective: Bar[] = [
    {
      label: summary.student,
      share: student,
      figure: percent(student),
      tone: "good",
      group: verdicts.get("effective"),
    },
    { label: "A random guesser", share: guesser, figure: percent(guesser), tone: "grey" },
  ];
  const verdictBars = VERDICTS.flatMap((verdict) =>
    countBars(verdicts, summary.count, VERDICT_TONES[verdict], [verdict]),
  );
  const sampled = [...passRates.values()].reduce((sum, { count }) => sum + count, 0);
  return markup`<h2>Difficulty for ${summary.student}</h2>
<p class="verdict ${summary.passRate.beatsChance ? "good" : "caution"}">${summary.remarks().join(" ")}</p>
<h3>Verdicts on ${plural(summary.count, "task")}</h3>${chart(verdictBars, link)}
<h3>Effective share</h3><p class="note">A task is effective when the replies are mixed, some right and some wrong. Guessing is mixed too.</p>${chart(effective, link)}
<h3>Pass rate of the ${plural(sampled, "task")} sampled to run in full</h3>${chart(countBars(passRates, sampled, "plain", PASS_RATE_BINS), link)}
${gaps.size > 0 && markup`<h3>Tasks that the student never solves</h3>${chart(countBars(gaps, summary.verdicts.unsolved, "plain"), link)}`}`;
}

function findings({ errors, warnings, taskCount }: Survey, link: LinkTo): Html {
  const total = Math.max(taskCount, ...[...errors.values()].map(({ count }) => count));
  const bars = [
    ...countBars(errors, total, "bad").map((bar) => ({ ...bar, label: `Error: ${bar.label}` })),
    ...countBars(warnings, total, "caution").map((bar) => ({ ...bar, label: `Warning: ${bar.label}` })),
  ];
  return bars.length > 0 ? chart(bars, link, bars.length) : markup`<p>No task has a finding.</p>`;
}

function taskCard(line: number, task: Task): Html {
  return markup`<section class="task" id="line-${line}"><h3>Line ${line}; the answer is ${task.answer}</h3><p dir="auto">${task.question}</p><p dir="auto">${listOptions(task.options)}</p></section>\n`;
}
