import { basename } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { readRows } from "../dataset/rows";
import type { LinkTo } from "../quality/report/charts";
import { reportPage } from "../quality/report/page";
import { Survey } from "../quality/report/survey";
import { SetAudit } from "../quality/set-audit";
import { checkRows } from "./check";
import { FolderReplacements } from "./folder-replacements";

/** The dataset's report, as one page of HTML with no script. */
export async function makeReport(
  dataset: Dataset,
  options: { linkTo?: LinkTo; signal?: AbortSignal } = {},
): Promise<string> {
  const survey = new Survey();
  const audit = new SetAudit();
  const replacements = new FolderReplacements(dataset);
  for await (const row of checkRows(readRows(dataset.path), dataset, audit)) {
    options.signal?.throwIfAborted();
    survey.add(row, replacements.of(row.task ?? {}).apply);
  }
  return reportPage(survey, await audit.result(options.signal), basename(dataset.path), options.linkTo);
}
