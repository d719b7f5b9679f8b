import * as vscode from "vscode";
import { setUpBuiltIn } from "./editor/built-in/choose";
import { BatchCommand } from "./editor/commands/batch";
import { setApiKey, setTrainerToken } from "./editor/commands/credentials";
import { checkConnections } from "./editor/commands/doctor";
import { exportDataset } from "./editor/commands/export";
import { openSample, openWalkthrough } from "./editor/commands/get-started";
import { openDraft } from "./editor/commands/open-draft";
import { previewTask } from "./editor/commands/preview-task";
import { proposeFromSelection, writeByHand } from "./editor/commands/propose";
import { judgeCommand, measureCommand } from "./editor/commands/quality";
import { reportCommand } from "./editor/commands/report";
import { ReviewCommands } from "./editor/commands/review";
import { sendDataset, writeJob } from "./editor/commands/send";
import { setUpServer } from "./editor/commands/set-up-server";
import { editReplacements, setLicence } from "./editor/commands/workspace-rules";
import { showError } from "./editor/errors";
import { registerPackagedDocuments } from "./editor/packaged-documents";
import { TaskPanel } from "./editor/panel/task-panel";
import { TasksView } from "./editor/review/tasks-view";
import { Runs } from "./editor/runs/runs";
import { Services } from "./editor/services";
import { StatusItem } from "./editor/status-item";
import { registerTaskFileActions } from "./editor/task-files/actions";
import { TaskDiagnostics } from "./editor/task-files/diagnostics";
import { TaskMarks } from "./editor/task-marks";
import { warmUpSoon } from "./editor/warm-up";
import type { PanelState } from "./protocol";

/** For other extensions, and for tests that run inside the editor. */
export interface GoldenGooseApi {
  panelState(): PanelState | undefined;
}

export function activate(context: vscode.ExtensionContext): GoldenGooseApi {
  const services = new Services(context);
  const panel = new TaskPanel(services);
  const runs = new Runs(services);
  const view = new TasksView(services);
  // Made on first use, so that activation reads no command's code.
  const review = (): ReviewCommands => new ReviewCommands(services, panel, view);
  let batch: BatchCommand | undefined;
  const commands: Record<string, (...args: unknown[]) => Promise<unknown>> = {
    propose: () => proposeFromSelection(services, panel),
    writeByHand: () => writeByHand(services, panel),
    openDraft: () => openDraft(services, panel),
    useAsSpan: () => panel.act({ type: "useSelection", as: "span" }),
    useAsPivot: () => panel.act({ type: "useSelection", as: "pivot" }),
    addAsContext: () => panel.act({ type: "useSelection", as: "context" }),
    accept: () => panel.act({ type: "accept" }),
    undo: () => panel.act({ type: "undo" }),
    cancel: () => Promise.resolve(services.cancelRequests()),
    send: (target) => sendDataset(services, runs, target),
    writeJob: (target) => writeJob(services, target),
    showRun: (target) => runs.show(target),
    stopRun: (target) => runs.stop(target),
    refreshRuns: () => runs.monitor.refresh(),
    batch: (clicked, selected) => (batch ??= new BatchCommand(services, view)).start(clicked, selected),
    cancelBatch: () => Promise.resolve(batch?.cancel()),
    review: (target) => review().review(target),
    openEntry: (target) => review().open(target),
    search: () => review().search(),
    filter: () => review().filter(),
    clearFilter: () => Promise.resolve(view.setFilter({})),
    acceptAll: (target) => review().acceptShown(target),
    remove: (target) => review().remove(target),
    setLicence: (target) => setLicence(services, target),
    editReplacements: () => editReplacements(services),
    previewTask: (path, line) => previewTask(services, panel, path, line),
    judge: (target) => judgeCommand(services, target),
    measure: (target) => measureCommand(services, target),
    report: (target) => reportCommand(services, target, "view"),
    saveReport: (target) => reportCommand(services, target, "file"),
    export: (target) => exportDataset(services, target),
    chooseDataset: () => services.datasets.chooseFile(),
    setUpServer: (from) => setUpServer(services, from),
    setUpBuiltIn: () => setUpBuiltIn(services),
    getStarted: () => openWalkthrough(services),
    openSample: () => openSample(services),
    doctor: () => checkConnections(services),
    showFault: () => Promise.resolve(services.health.fault && showError(services.health.fault, services.log)),
    setApiKey: (url) => setApiKey(services, url),
    setTrainerToken: () => setTrainerToken(services),
  };
  context.subscriptions.push(
    services,
    panel,
    runs,
    view,
    registerPackagedDocuments(services.log),
    registerTaskFileActions(),
    new TaskDiagnostics(services),
    new StatusItem(services),
    new TaskMarks(services),
    warmUpSoon(services),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`goldenGoose.${name}`, (...args: unknown[]) =>
        command(...args).catch((error: unknown) => showError(error, services.log)),
      ),
    ),
  );
  return { panelState: () => panel.state };
}
