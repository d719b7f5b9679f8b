import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";
import { GooseError } from "../../errors";
import { shift } from "../../task/range";
import { type Edit, type MappedText, type Pass, type Reading, replacing, runPasses } from "../mapped-text";
import { fenceFor, isBlank } from "../text";
import { readMarkdown } from "./markdown";
import { normaliseLineEnds } from "./tidy";

/** A Jupyter notebook as Markdown, with its code cells fenced and its outputs dropped. The map leads into the JSON. */
export const readNotebook = (input: MappedText): Reading =>
  readMarkdown(runPasses(input, keepCells, normaliseLineEnds));

const ESCAPE = /(?:\\u[\da-fA-F]{4})+|\\./g;

const keepCells: Pass = (json) => {
  const root = parse(json);
  const at = (node: Node, ...path: (string | number)[]): Node | undefined => findNodeAtLocation(node, path);
  const cells = at(root, "cells") ?? at(root, "worksheets", 0, "cells");
  if (cells?.type !== "array") throw new GooseError("The file has no cells, so it is not a Jupyter notebook.");
  const named = at(root, "metadata", "language_info", "name") ?? at(root, "metadata", "kernelspec", "language");
  const language = /^[\w+#-]*/.exec(String(named?.value ?? ""))?.[0].toLowerCase() ?? "";

  const edits: Edit[] = [];
  let read = 0;
  for (const cell of cells.children ?? []) {
    const type: unknown = at(cell, "cell_type")?.value;
    const source = at(cell, "source") ?? at(cell, "input");
    const lines = (source?.type === "array" ? (source.children ?? []) : [source]).filter(isString);
    const text = lines.map(({ value }) => String(value)).join("");
    if (type === "raw" || isBlank(text)) continue;
    const fence = type === "code" ? fenceFor(text) : "";
    let lead = `\n\n${fence ? `${fence}${language}\n` : type === "heading" ? "## " : ""}`;
    for (const { offset, length } of lines) {
      const start = offset + 1;
      edits.push({ start: read, end: start, text: "" }, { start, end: start, text: lead });
      read = offset + length - 1;
      for (const escape of replacing(
        json.slice(start, read),
        ESCAPE,
        ([written]) => JSON.parse(`"${written}"`) as string,
      )) {
        edits.push({ ...escape, ...shift(escape, start) });
      }
      lead = "";
    }
    if (fence) edits.push({ start: read, end: read, text: (text.endsWith("\n") ? "" : "\n") + fence });
  }
  return [...edits, { start: read, end: json.length, text: "" }];
};

const isString = (node: Node | undefined): node is Node => node?.type === "string";

function parse(json: string): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(json, errors, { allowTrailingComma: true });
  } catch (error) {
    throw new GooseError("The notebook is corrupt: its JSON nests too deeply.", { cause: error });
  }
  if (root && !errors[0]) return root;
  const line = json.slice(0, errors[0]?.offset).split("\n").length;
  throw new GooseError(
    `The notebook is corrupt: its JSON breaks at line ${line}. Mend it, or save it again in Jupyter.`,
  );
}
