import * as vscode from "vscode";
import type { Dataset } from "../../core/dataset/dataset";
import { messageOf } from "../../core/errors";
import { pacer } from "../../core/pace";
import { checkTask } from "../../core/quality/check-task";
import { measurementOf, teacherGapOf, verdictOf } from "../../core/quality/difficulty";
import { type Draft, toTask } from "../../core/task/draft";
import { isError } from "../../core/task/finding";
import { placeOf } from "../../core/task/place";
import { rightOption } from "../../core/task/question";
import type { Task } from "../../core/task/row";
import { excerpt, plural } from "../../core/task/text";
import {
  ANY_FINDING,
  collect,
  countBySource,
  type Filter,
  matchingDrafts,
  matchingTasks,
  NO_FINDING,
  type SourceCount,
} from "../../core/workflows/catalogue";
import { Debounced } from "../debounce";
import type { Services } from "../services";

const MAX_ROWS = 200;
const MAX_SOURCES = 10_000;

const inWords = (finding: string): string =>
  ({ [ANY_FINDING]: "a finding", [NO_FINDING]: "no finding" })[finding] ?? finding;

export class SourceNode extends vscode.TreeItem {
  readonly source: string;

  constructor(
    readonly dataset: Dataset,
    readonly count: SourceCount,
  ) {
    super(count.source || "No source", vscode.TreeItemCollapsibleState.Collapsed);
    this.source = count.source;
    this.id = `${dataset.path} ${count.source}`;
    this.description = describeCounts(count);
    this.contextValue = count.source ? "source" : "noSource";
    this.iconPath = new vscode.ThemeIcon("book");
  }
}

export class TaskNode extends vscode.TreeItem {
  constructor(
    readonly dataset: Dataset,
    readonly task: Task,
    /** Absent for an accepted task. */
    readonly draft?: Draft,
  ) {
    super(excerpt(rightOption(task) || task.question || "An empty draft", 70));
    const findings = checkTask(task);
    const measurement = measurementOf(task, "student");
    const place = placeOf(task.source ?? {})
      .replace(/^:/, "line ")
      .trim();
    const state = draft ? "Draft" : `Accepted by a ${task.accepted?.by ?? "person"}`;
    this.description = [place, teacherGapOf(task) ?? (measurement && verdictOf(measurement))]
      .filter(Boolean)
      .join(", ");
    this.tooltip = [
      draft || task.accepted ? state : "Accepted",
      excerpt(rightOption(task) ?? "", 400),
      ...findings.map(({ message }) => message),
    ].join("\n\n");
    this.contextValue = draft ? "draft" : "task";
    const colour =
      findings.length > 0
        ? new vscode.ThemeColor(findings.some(isError) ? "list.errorForeground" : "list.warningForeground")
        : undefined;
    this.iconPath = new vscode.ThemeIcon(
      findings.length > 0 && draft ? "warning" : draft ? "circle-large-outline" : "pass",
      colour,
    );
    this.command = { title: "Open", command: "goldenGoose.openEntry", arguments: [this] };
  }
}

const describeCounts = ({ drafts, tasks }: Omit<SourceCount, "source">): string =>
  [drafts > 0 && plural(drafts, "draft"), tasks > 0 && `${tasks.toLocaleString("en")} accepted`]
    .filter(Boolean)
    .join(", ");

const more = (unlisted: number): vscode.TreeItem[] =>
  unlisted > 0 ? [new vscode.TreeItem(`${unlisted.toLocaleString("en")} more. Search to find them.`)] : [];

/** Rows of the view, made without holding up the editor. */
async function paced<T>(items: readonly T[], toNode: (item: T) => vscode.TreeItem): Promise<vscode.TreeItem[]> {
  const nodes: vscode.TreeItem[] = [];
  const pause = pacer();
  for (const item of items) {
    nodes.push(toNode(item));
    await pause();
  }
  return nodes;
}

/** Drafts and accepted tasks, by source. */
export class TasksView implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  filter: Filter = {};
  private activity?: string;
  private listed?: Dataset;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("goldenGoose.tasks", { treeDataProvider: this });
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const refresh = new Debounced(400, () => this.changes.fire());
    this.owned = vscode.Disposable.from(
      this.view,
      this.changes,
      refresh,
      services.datasets.onDidChange(refresh.request),
      vscode.window.onDidChangeActiveTextEditor(() => this.listsAnotherDataset() && refresh.request()),
    );
  }

  setFilter(filter: Filter): void {
    this.filter = filter;
    void vscode.commands.executeCommand("setContext", "goldenGoose.filtered", Boolean(filter.search ?? filter.finding));
    this.showMessage();
    this.changes.fire();
  }

  /** A running batch's progress. */
  setActivity(activity: string | undefined): void {
    this.activity = activity;
    void vscode.commands.executeCommand("setContext", "goldenGoose.batchRunning", activity !== undefined);
    this.showMessage();
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  async getChildren(parent?: vscode.TreeItem): Promise<vscode.TreeItem[]> {
    try {
      return parent instanceof SourceNode ? await this.entries(parent) : await this.sources();
    } catch (error) {
      return [Object.assign(new vscode.TreeItem(messageOf(error)), { iconPath: new vscode.ThemeIcon("error") })];
    }
  }

  dispose(): void {
    this.owned.dispose();
  }

  /** Each folder has its own, and so have the samples. */
  private listsAnotherDataset(): boolean {
    try {
      return this.services.datasets.current() !== this.listed;
    } catch {
      // The view's own row names the setting at fault.
      return true;
    }
  }

  private showMessage(): void {
    const { search, finding } = this.filter;
    const filters = [search && `that mention "${search}"`, finding && `with ${inWords(finding)}`]
      .filter(Boolean)
      .join(", ");
    this.view.message = [this.activity, filters && `Only tasks ${filters}.`].filter(Boolean).join(" ") || undefined;
  }

  private async sources(): Promise<vscode.TreeItem[]> {
    const dataset = (this.listed = this.services.datasets.current());
    const counts = dataset ? await countBySource(dataset, this.filter) : [];
    const total = (field: "drafts" | "tasks"): number => counts.reduce((sum, count) => sum + count[field], 0);
    this.view.description = describeCounts({ drafts: total("drafts"), tasks: total("tasks") });
    const nodes = dataset ? await paced(counts.slice(0, MAX_SOURCES), (count) => new SourceNode(dataset, count)) : [];
    return [...nodes, ...more(counts.length - nodes.length)];
  }

  private async entries({ dataset, source, count }: SourceNode): Promise<vscode.TreeItem[]> {
    const filter = { ...this.filter, source };
    const drafts = await collect(matchingDrafts(dataset, filter), MAX_ROWS);
    const tasks = await collect(matchingTasks(dataset, filter), MAX_ROWS);
    const unlisted = count.drafts + count.tasks - drafts.length - tasks.length;
    return [
      ...(await paced(drafts, (draft) => new TaskNode(dataset, toTask(draft), draft))),
      ...(await paced(tasks, (task) => new TaskNode(dataset, task))),
      ...more(unlisted),
    ];
  }
}
