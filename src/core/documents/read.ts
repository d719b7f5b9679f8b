import type { Syntax } from "../task/markup";
import { findBlocks, findStatements } from "./blocks";
import type { CleanDocument } from "./document";
import { type DocumentFormat, sniffReader } from "./formats";
import { original, replacing, runPasses } from "./mapped-text";

export function readText(source: string, format: DocumentFormat): CleanDocument {
  const reader = format.reader === "plain" ? sniffReader(source) : format.reader;
  const syntax: Syntax = reader === "html" ? "markdown" : reader;
  const clean = runPasses(original(source), (text) =>
    replacing(text, /^\ufeff|\r\n?/g, (m) => (m[0] === "\ufeff" ? "" : "\n")),
  );
  const blocks = findBlocks(clean.text, syntax);
  return {
    ...clean,
    syntax,
    codeLanguage: format.codeLanguage,
    blocks,
    groups: findStatements(clean.text, syntax, blocks),
  };
}
