import assert from "node:assert/strict";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { originalPassage, rightOption } from "../../src/core/task/question";
import type { Task } from "../../src/core/task/row";
import type { GoldenGooseApi } from "../../src/extension";
import { type RecordedRequest, type Reply, startModelServer } from "../support/model-server";
import { scriptedAuthor } from "../support/samples";

// Runs inside the extension host, under either launcher, in a workspace of two folders made by workspace.ts.

const author = scriptedAuthor();
let reply: (request: RecordedRequest) => Reply | Promise<Reply>;
let requests: RecordedRequest[];
let api: GoldenGooseApi;

const folder = (index = 0) => vscode.workspace.workspaceFolders![index].uri.fsPath;
const datasetPath = (index = 0) => join(folder(index), "tasks.goose.jsonl");
const command = (name: string) => vscode.commands.executeCommand(`goldenGoose.${name}`);
const state = () => api.panelState()!;
const opinion = () => readFileSync(join(folder(), "opinion.txt"), "utf8");

function rows(index = 0): Task[] {
  const lines = readFileSync(datasetPath(index), { encoding: "utf8", flag: "a+" }).split("\n");
  return lines.filter((line) => line.endsWith("}")).map((line) => JSON.parse(line));
}

async function show(path: string, text?: string): Promise<vscode.TextEditor> {
  if (text !== undefined) writeFileSync(path, text);
  return vscode.window.showTextDocument(vscode.Uri.file(path), { viewColumn: vscode.ViewColumn.One });
}

function select(editor: vscode.TextEditor, from: string, to = from): void {
  const text = editor.document.getText();
  const start = text.indexOf(from);
  assert.ok(start >= 0, `"${from}" is in the document`);
  const [anchor, active] = [start, text.indexOf(to, start) + to.length].map((at) => editor.document.positionAt(at));
  editor.selection = new vscode.Selection(anchor, active);
}

async function proposeOpinion(path = join(folder(), "opinion.txt"), text?: string): Promise<vscode.TextEditor> {
  const editor = await show(path, text);
  select(editor, "The tenant", "reversed.");
  await command("propose");
  return editor;
}

const tests: Record<string, () => Promise<void>> = {
  async "CRLF and emoji: the passage is clean, and its position exact"() {
    const text = `😀 Notes 👩‍⚖️\n\n${opinion().replace("We agree.", "We agree 👍.")}`.replaceAll("\n", "\r\n");
    await proposeOpinion(join(folder(), "windows.txt"), text);
    await command("accept");
    const [row] = rows();
    assert.match(
      originalPassage(row)!.passage,
      /^The tenant argues [^\r\n]* late rent for eleven [^\r\n]*👍[^\r\n]*reversed\.$/,
    );
    assert.match(text.slice(row.source!.start, row.source!.end), /^The tenant[^]*reversed\.$/);
    assert.equal(row.source!.line, 3);
  },

  async "each folder has its own dataset"() {
    await proposeOpinion(join(folder(1), "second.txt"), opinion());
    await command("accept");
    assert.deepEqual([rows(0).length, rows(1).map((row) => row.source!.path)], [0, ["second.txt"]]);
  },

  async "an unsaved buffer of HTML asks which folder, and gives a row with no tags and no path"() {
    const content = `<p>${opinion().replace("We agree.", "<b>We agree.</b>")}</p>`;
    const editor = await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ content }),
      vscode.ViewColumn.One,
    );
    select(editor, "<p>", "</p>");
    let isDone = false;
    const proposing = command("propose").then(() => (isDone = true));
    while (!isDone)
      await sleep(300).then(() => vscode.commands.executeCommand("workbench.action.acceptSelectedQuickOpenItem"));
    await proposing;
    await command("accept");
    assert.doesNotMatch(rows()[0].question, /[<>]/);
    assert.equal(rows()[0].source!.path, undefined);
  },

  async "text typed above the passage during the request moves the row's position"() {
    reply = async (request) => {
      const editor = vscode.window.visibleTextEditors.find(({ document }) => document.fileName.endsWith("moved.txt"))!;
      await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), "A new heading\n\n"));
      return author(request);
    };
    await proposeOpinion(join(folder(), "moved.txt"), opinion());
    assert.equal(state().notice, undefined);
    await command("accept");
    assert.equal(rows()[0].source!.line, 3);
  },

  async "a passage rewritten during the request is kept as it was, with a notice"() {
    reply = async (request) => {
      const editor = vscode.window.visibleTextEditors.find(({ document }) =>
        document.fileName.endsWith("changed.txt"),
      )!;
      await editor.edit((edit) => edit.delete(new vscode.Range(2, 0, 4, 0)));
      return author(request);
    };
    await proposeOpinion(join(folder(), "changed.txt"), opinion());
    assert.match(state().notice!.text, /document has changed/);
    await command("accept");
    assert.match(rightOption(rows()[0])!, /^A party who accepts/);
  },

  async "a span selected in the document is sent to the model, and one outside the passage is refused"() {
    const editor = await proposeOpinion(join(folder(), "span.txt"), `${opinion()}\nA later paragraph.\n`);
    select(editor, "later paragraph");
    await command("useAsSpan");
    assert.match(state().notice!.text, /must lie inside the passage/);

    const wrong = ["one", "two"];
    reply = () =>
      JSON.stringify({
        span: "5-5",
        pivots: [
          { phrase: "No such", wrong },
          { phrase: "given", wrong },
        ],
      });
    select(editor, "No such notice", "here.");
    await command("useAsSpan");
    await command("accept");
    assert.deepEqual([rightOption(rows()[0]), rows()[0].options.length], ["No such notice was given here.", 9]);
  },

  async "too short, too long and [MASK] cost no request and leave the open task alone"() {
    await proposeOpinion();
    const [{ id }, asked] = [state().draft, requests.length];
    const texts = [
      "The tenant reversed.",
      `The tenant ${"went on. ".repeat(2000)}reversed.`,
      opinion().replace("We agree", "[MASK]"),
    ];
    for (const [index, text] of texts.entries()) await proposeOpinion(join(folder(), `bad-${index}.txt`), text);
    assert.deepEqual([state().draft.id, requests.length], [id, asked]);
  },

  async "a read-only dataset is named, and the draft can be accepted once it is writable"() {
    writeFileSync(datasetPath(), "", { mode: 0o444 });
    await proposeOpinion();
    await command("accept");
    assert.match(state().notice!.text, /is read-only\. Make it writable/);
    chmodSync(datasetPath(), 0o644);
    await command("accept");
    assert.equal(rows().length, 1);
  },

  async "a dataset with unsaved edits is not written under them, and a broken line is kept"() {
    const dataset = await show(datasetPath(), "");
    await dataset.edit((edit) => edit.insert(new vscode.Position(0, 0), '{"question": "half'));
    await proposeOpinion();
    await command("accept");
    assert.deepEqual([state().status, state().notice!.remedy], ["open", "Save and Accept"]);
    await dataset.document.save();
    await command("accept");
    assert.match(state().notice!.text, /Line 1 of the dataset is not a task/);
    assert.match(readFileSync(datasetPath(), "utf8"), /^\{"question": "half\n\{.*\}\n$/);
  },

  async "a request that hangs is cancelled by command"() {
    reply = () => (void command("cancel"), { hang: true });
    await proposeOpinion();
    assert.deepEqual([state().busy, state().notice!.text], [undefined, "Cancelled."]);
  },
};

export async function run(): Promise<void> {
  const server = await startModelServer({ reply: (request) => reply(request) });
  requests = server.requests;
  await vscode.workspace
    .getConfiguration("goldenGoose")
    .update("server.url", server.url, vscode.ConfigurationTarget.Global);
  api = await vscode.extensions.getExtension<GoldenGooseApi>("golden-goose.golden-goose")!.activate();

  const failures: string[] = [];
  for (const [name, test] of Object.entries(tests)) {
    reply = author;
    for (const index of [0, 1]) rmSync(datasetPath(index), { force: true });
    await test().catch((error) => failures.push(`${name}\n${error.stack}\nNotice: ${api.panelState()?.notice?.text}`));
  }
  await server.close();
  writeFileSync(join(folder(), "result.json"), JSON.stringify({ ran: Object.keys(tests).length, failures }));
  assert.deepEqual(failures, []);
}
