import * as vscode from "vscode";
import { BatchCommand } from "./editor/commands/batch";
import { exportDataset } from "./editor/commands/export";
import { openDraft } from "./editor/commands/open-draft";
import { proposeFromSelection, writeByHand } from "./editor/commands/propose";
import { judgeCommand, measureCommand, previewTask, reportCommand } from "./editor/commands/quality";
import { ReviewCommands } from "./editor/commands/review";
import { sendDataset, writeJob } from "./editor/commands/send";
import { setApiKey, setTrainerToken } from "./editor/commands/set-up";
import { editReplacements, setLicence } from "./editor/commands/workspace-rules";
import { showError } from "./editor/errors";
import { registerPackagedDocuments } from "./editor/packaged-documents";
import { TasksView } from "./editor/review/tasks-view";
import { Runs } from "./editor/runs/runs";
import { Services } from "./editor/services";
import { StatusItem } from "./editor/status-item";
import { registerTaskFileActions } from "./editor/task-files/actions";
import { TaskDiagnostics } from "./editor/task-files/diagnostics";
import { TaskMarks } from "./editor/task-marks";
import { TaskPanel } from "./editor/panel/task-panel";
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
  const review = new ReviewCommands(services, panel, view);
  const batch = new BatchCommand(services, view);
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
    batch: (clicked, selected) => batch.start(clicked, selected),
    cancelBatch: () => Promise.resolve(batch.cancel()),
    review: (target) => review.review(target),
    openEntry: (target) => review.open(target),
    search: () => review.search(),
    filter: () => review.filter(),
    clearFilter: () => Promise.resolve(view.setFilter({})),
    acceptAll: (target) => review.acceptShown(target),
    remove: (target) => review.remove(target),
    setLicence: (target) => setLicence(services, target),
    editReplacements: () => editReplacements(services),
    previewTask: (path, line) => previewTask(services, panel, path, line),
    judge: (target) => judgeCommand(services, target),
    measure: (target) => measureCommand(services, target),
    report: (target) => reportCommand(services, target, "view"),
    saveReport: (target) => reportCommand(services, target, "file"),
    export: (target) => exportDataset(services, target),
    chooseDataset: () => services.datasets.chooseFile(),
    setUpServer: async (from) => (await import("./editor/commands/set-up-server")).setUpServer(services, from),
    setUpBuiltIn: async () => (await import("./editor/built-in/choose")).setUpBuiltIn(services),
    getStarted: async () => (await import("./editor/commands/get-started")).openWalkthrough(services),
    openSample: async () => (await import("./editor/commands/get-started")).openSample(services),
    doctor: async () => (await import("./editor/commands/doctor")).checkConnections(services),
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
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`goldenGoose.${name}`, (...args: unknown[]) =>
        command(...args).catch((error: unknown) => showError(error, services.log)),
      ),
    ),
  );
  return { panelState: () => panel.state };
}
