import { setTimeout as sleep } from "node:timers/promises";
import type * as vscode from "vscode";
import type { Dataset } from "../core/dataset/dataset";
import { formatOfLanguage } from "../core/documents/formats";
import { readText } from "../core/documents/read";
import { passageFromSelection } from "../core/documents/selection";
import { messageOf } from "../core/errors";
import type { ChatModel } from "../core/models/chat";
import { connectServers } from "../core/models/scheduler";
import { checkTask } from "../core/quality/check-task";
import { startDraft } from "../core/workflows/start-draft";
import { TRIAL_PASSAGE, trialProposal } from "../core/workflows/trial";
import type { Datasets } from "./datasets";
import type { Services } from "./services";
import { authoringSettings } from "./settings";

/** Long enough for the window to have finished starting. */
const AFTER_MS = 1500;
/** Between steps, for whatever else has to run. */
const PAUSE_MS = 10;

const declined = (): Promise<never> => Promise.reject(new Error("This is a rehearsal."));
const NO_MODEL: ChatModel = { chat: declined, name: declined };

function rehearseSelection(dataset: Dataset | undefined): void {
  const source = `# A title\n\n${TRIAL_PASSAGE}`;
  const document = readText(source, formatOfLanguage("markdown", ""));
  const passage = passageFromSelection(document, { start: 0, end: source.length });
  if (dataset) startDraft(dataset, { document, source, passage }, authoringSettings());
}

/** Code is loaded on first use. These are the largest costs that stand between a selection and its preview. */
const STEPS: ((datasets: Datasets) => unknown)[] = [
  (datasets) => rehearseSelection(datasets.current()),
  () => import("../core/models/transport"),
  // Node loads all of its HTTP client's classes at the first use of one.
  () => new Response(null),
  () => connectServers([]),
  () => trialProposal({ model: NO_MODEL, seed: 0 }, "balanced").catch(() => undefined),
  () => checkTask({ question: `${TRIAL_PASSAGE} [MASK]`, options: ["So it does.", "So it does not."], answer: "A" }),
  () => import("../protocol"),
  () => import("../core/dataset/lock"),
  () => import("./panel/draft-session"),
  (datasets) => datasets.current()?.tally(),
];

/** Spares a window's first proposal that wait. It opens no document, and sends nothing. */
export function warmUpSoon({ datasets, log, lifetime }: Services): vscode.Disposable {
  const warmUp = async (): Promise<void> => {
    for (const step of STEPS) {
      await step(datasets);
      await sleep(PAUSE_MS, undefined, { signal: lifetime.signal });
    }
  };
  // A real proposal meets the same fault, and reports it.
  const timer = setTimeout(() => void warmUp().catch((error: unknown) => log.debug(messageOf(error))), AFTER_MS);
  return { dispose: () => clearTimeout(timer) };
}
