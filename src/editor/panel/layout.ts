import * as vscode from "vscode";

export const PANEL_VIEW_TYPE = "goldenGoose.task";

/** Where a document can open without covering the panel. */
export function columnBesidePanel(): vscode.ViewColumn {
  const showsPanel = ({ activeTab }: vscode.TabGroup): boolean =>
    activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(PANEL_VIEW_TYPE);
  return vscode.window.tabGroups.all.find((group) => !showsPanel(group))?.viewColumn ?? vscode.ViewColumn.Beside;
}
