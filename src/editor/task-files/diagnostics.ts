import * as vscode from "vscode";
import { GooseError } from "../../core/errors";
import { SetAudit } from "../../core/quality/set-audit";
import { type Finding, isError } from "../../core/task/finding";
import { checkRows } from "../../core/workflows/check";
import { Debounced } from "../debounce";
import type { Services } from "../services";
import { isTaskFile, rowsOf } from "./task-file";

export const UNREADABLE = "unreadable";

/** The editor shows no more than this for one file. */
const MAX_DIAGNOSTICS = 1000;

export class FindingDiagnostic extends vscode.Diagnostic {
  constructor(
    range: vscode.Range,
    readonly finding: Finding,
    /** The document's version that it was found in. A fix for an older one could hit the wrong row. */
    readonly version: number,
  ) {
    super(
      range,
      finding.message,
      isError(finding) ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning,
    );
    this.source = "Golden Goose";
    this.code = finding.rule;
  }
}

/** The instant checks, on every open task file as it is edited. */
export class TaskDiagnostics implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("goldenGoose");
  private readonly stale = new Set<vscode.TextDocument>();
  private readonly owned: vscode.Disposable;

  constructor(private readonly services: Services) {
    const flush = new Debounced(300, () => {
      for (const document of this.stale) this.check(document).catch((error: Error) => services.log.error(error));
      this.stale.clear();
    });
    const schedule = (document: vscode.TextDocument): void => {
      if (!isTaskFile(document) && !this.collection.has(document.uri)) return;
      this.stale.add(document);
      flush.request();
    };
    this.owned = vscode.Disposable.from(
      this.collection,
      flush,
      vscode.workspace.onDidOpenTextDocument(schedule),
      vscode.workspace.onDidChangeTextDocument(({ document }) => schedule(document)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.collection.delete(uri)),
    );
    vscode.workspace.textDocuments.forEach(schedule);
  }

  dispose(): void {
    this.owned.dispose();
  }

  private async check(document: vscode.TextDocument): Promise<void> {
    const { version } = document;
    const audit = new SetAudit();
    const found: FindingDiagnostic[] = [];
    const onWholeFile = (finding: Finding): FindingDiagnostic =>
      new FindingDiagnostic(new vscode.Range(0, 0, 0, 1), finding, version);
    try {
      for await (const { line, findings } of checkRows(
        rowsOf(document),
        this.services.datasets.at(document.fileName),
        audit,
      )) {
        if (document.isClosed || document.version !== version) return;
        for (const finding of findings)
          found.push(new FindingDiagnostic(rangeOf(document.lineAt(line - 1), finding), finding, version));
      }
      found.unshift(...(await audit.result()).findings.map(onWholeFile));
    } catch (error) {
      if (!(error instanceof GooseError)) throw error;
      found.unshift(onWholeFile({ rule: UNREADABLE, severity: "error", message: error.message }));
    }
    if (document.isClosed) return;
    this.collection.set(document.uri, found.sort((a, b) => a.severity - b.severity).slice(0, MAX_DIAGNOSTICS));
  }
}

/** A row is thousands of characters long, so the mark goes on its opening, which is in view. */
function rangeOf({ range, text }: vscode.TextLine, finding: Finding): vscode.Range {
  return range.with({ end: range.start.translate(0, Math.min(text.length, isError(finding) ? 60 : 40)) });
}
