import type { CleanDocument, DocumentFile } from "../document";
import { sniffReader } from "../formats";
import { original, runPasses } from "../mapped-text";
import { assemble, readText, usableTitle } from "../read";
import { dropInvisibles, hideCode, normaliseLineEnds } from "../readers/tidy";
import { isBlank } from "../text";
import { type Columns, isRow, type Row } from "./columns";

/** A record's running text, or the solution to its question. */
export interface RecordDocument extends DocumentFile {
  question?: string;
}

/** The record as a document, or else why it is of no use. */
export function documentOf(row: Row, columns: Columns): RecordDocument | string {
  if ("text" in columns) {
    const source = cellText(row[columns.text]);
    if (isBlank(source)) return `it has no text in "${columns.text}"`;
    const document = readText(source, { reader: looksLikeCode(source) ? "code" : "plain" });
    const title = usableTitle(cellText(row[columns.title ?? ""]));
    return { source, document: title ? { ...document, title } : document };
  }
  const [asked, source] =
    "conversation" in columns
      ? firstExchange(row[columns.conversation])
      : [cellText(row[columns.question]), cellText(row[columns.solution])];
  const [question, document] = [readCell(asked).text, readCell(source)];
  if (isBlank(question)) return "it has no question";
  return isBlank(document.text) ? "it has no solution" : { source, document, question };
}

/** Of a list, such as several solutions to one problem, the first. */
function cellText(value: unknown): string {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (typeof first === "string") return first.toWellFormed();
  if (isRow(first)) return cellText(first.text ?? first.content);
  return typeof first === "number" || typeof first === "bigint" ? String(first) : "";
}

function firstExchange(messages: unknown): [string, string] {
  const turns = Array.isArray(messages) ? messages.filter(isRow) : [];
  const said = (speaker: RegExp): string => {
    const turn = turns.find(({ role, from }) => speaker.test(cellText(role ?? from)));
    return cellText(turn?.content ?? turn?.value);
  };
  return [said(/^(?:user|human)$/i), said(/^(?:assistant|gpt|model)$/i)];
}

/** Nobody wraps the lines of a cell by hand, so unlike a file's they all stay: each is often one step. */
function readCell(source: string): CleanDocument {
  if (/^\s*<(?:p|div|html|!doctype)\b/i.test(source) && sniffReader(source) === "html") {
    return readText(source, { reader: "html" });
  }
  const syntax = looksLikeCode(source) ? "code" : "markdown";
  const clean = runPasses(
    original(source),
    normaliseLineEnds,
    (text) => (syntax === "code" ? [] : dropInvisibles(hideCode(text, syntax))),
    (text) => [
      { start: 0, end: (syntax === "code" ? /^\s*\n/ : /^\s*/).exec(text)?.[0].length ?? 0, text: "" },
      { start: text.trimEnd().length, end: text.length, text: "" },
    ],
  );
  return assemble({ clean }, syntax);
}

const CODE_LINE =
  /^\s*(?:(?:def|class|for|while|if|elif|else|try|except|with)\b.*:|(?:return|import|from|#include|using|package)\b[^.]*(?:\.\w[^.]*)*|.*[;{]|[})\]]+[;,]?)$|^\s+[\w.[\], ]+ ?[-+*/]?=.*|^\s+[\w.]+\(.*\)$/;

function looksLikeCode(text: string): boolean {
  if (text.includes("```")) return false;
  const lines = text.split(/\r?\n|\r/, 200).filter((line) => !isBlank(line) && !/^\s*(?:# |\/\/)/.test(line));
  const isCode = (line: string): boolean => line.length < 200 && CODE_LINE.test(line.trimEnd());
  const hasShape = lines.some((line) => /^(?:\s+\S|import |#include)/.test(line));
  return hasShape && lines.length >= 3 && lines.filter(isCode).length > lines.length / 2;
}
