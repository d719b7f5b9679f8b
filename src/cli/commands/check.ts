import { Dataset } from "../../core/dataset/dataset";
import { readRows } from "../../core/dataset/rows";
import { SetAudit } from "../../core/quality/set-audit";
import type { Finding } from "../../core/task/finding";
import { percent, plural } from "../../core/task/text";
import { checkRows } from "../../core/workflows/check";
import { EXIT, type Register, say, type Shell } from "../shell";

const RULES_SHOWN = 5;
const FINDINGS_PER_WRITE = 1000;

export const registerCheck: Register = (program, shell, finish) => {
  program
    .command("check")
    .description("find faults in a dataset, ours or plain GooseReason rows, without a model")
    .argument("<dataset>", "the dataset file")
    .option("--json", "print the findings and every blind rule's score as JSON")
    .action(async (path: string, flags: { json?: boolean }) => finish(await check(path, flags.json ?? false, shell)));
};

async function check(path: string, asJson: boolean, { stdout, signal }: Shell): Promise<number> {
  const audit = new SetAudit();
  const counts = { tasks: 0, error: 0, warning: 0 };
  const collected: string[] = [];
  const report = ({ rule, severity, message }: Finding, line?: number): void => {
    counts[severity]++;
    if (asJson) collected.push(JSON.stringify({ line, rule, severity, message }));
    else say(stdout, `${path}${line ? `:${line}` : ""}: ${severity}: ${message} [${rule}]`);
  };
  for await (const { line, task, findings } of checkRows(readRows(path), new Dataset(path), audit)) {
    signal.throwIfAborted();
    if (task) counts.tasks++;
    for (const finding of findings) report(finding, line);
  }
  const { findings, scores, chance, scored, isSample, basis } = await audit.result(signal);
  for (const finding of findings) report(finding);

  if (asJson) {
    // In pieces, since a finding on each of a million rows is too long for one string.
    stdout.write('{"findings":[');
    for (let first = 0; first < collected.length; first += FINDINGS_PER_WRITE) {
      stdout.write((first > 0 ? "," : "") + collected.slice(first, first + FINDINGS_PER_WRITE).join());
    }
    stdout.write(
      `],${JSON.stringify({ tasks: counts.tasks, audited: scored, chance, blindRules: scores }).slice(1)}\n`,
    );
  } else {
    if (scores.length > 0)
      say(
        stdout,
        `Best of ${scores.length} blind rules${isSample ? ` on ${basis}` : ""}, with 95% intervals; chance is ${percent(chance)}:`,
      );
    for (const { rule, value, low, high } of scores.slice(0, RULES_SHOWN)) {
      say(stdout, `${percent(value).padStart(7)}  ${rule} (${percent(low)} to ${percent(high)})`);
    }
    say(
      stdout,
      `${plural(counts.tasks, "task")}, ${plural(counts.error, "error")}, ${plural(counts.warning, "warning")}.`,
    );
  }
  return counts.error > 0 ? EXIT.partly : EXIT.done;
}
