import { basename } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { readRows } from "../dataset/rows";
import type { LinkTo } from "../quality/report/charts";
import { reportPage } from "../quality/report/page";
import { Survey } from "../quality/report/survey";
import { checkRows } from "./check";

/** The dataset's report, as one page of HTML with no script. */
export async function makeReport(
  dataset: Dataset,
  options: { linkTo?: LinkTo; signal?: AbortSignal } = {},
): Promise<string> {
  const survey = new Survey();
  for await (const row of checkRows(readRows(dataset.path), dataset, survey.audit)) {
    options.signal?.throwIfAborted();
    survey.add(row, dataset.rulesOfSource(row.task?.source?.path).replacements.apply);
  }
  return reportPage(survey, basename(dataset.path), options.linkTo);
}
