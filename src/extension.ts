import * as vscode from "vscode";
import { openDraft } from "./editor/commands/open-draft";
import { proposeFromSelection, writeByHand } from "./editor/commands/propose";
import { sendDataset, writeJob } from "./editor/commands/send";
import { setApiKey, setTrainerToken, setUpServer } from "./editor/commands/set-up";
import { showError } from "./editor/errors";
import { Runs } from "./editor/runs/runs";
import { Services } from "./editor/services";
import { StatusItem } from "./editor/status-item";
import { TaskMarks } from "./editor/task-marks";
import { TaskPanel } from "./editor/task-panel";
import type { PanelState } from "./protocol";

/** For other extensions, and for tests that run inside the editor. */
export interface GoldenGooseApi {
  panelState(): PanelState | undefined;
}

export function activate(context: vscode.ExtensionContext): GoldenGooseApi {
  const services = new Services(context);
  const panel = new TaskPanel(services);
  const runs = new Runs(services);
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
    chooseDataset: () => services.datasets.chooseFile(),
    setUpServer: () => setUpServer(),
    setApiKey: () => setApiKey(services),
    setTrainerToken: () => setTrainerToken(services),
  };
  context.subscriptions.push(
    services,
    panel,
    runs,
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
