import { findAtoms, type Syntax } from "../task/markup";
import { cut } from "../task/range";
import type { Block } from "./document";
import { headingOf } from "./structure";
import { hide, HIDDEN, isBlank, linesOf } from "./text";

/** Splits clean text at blank lines and headings, never inside a formula or a code block. */
export function findBlocks(text: string, syntax: Syntax): Block[] {
  const atoms = findAtoms(text, syntax);
  const displays = new Map(atoms.filter((atom) => atom.display).map((atom) => [atom.start, atom.kind]));
  const lines = linesOf(hide(text, atoms));
  const blocks: Block[] = [];
  let open: Block | undefined;
  lines.forEach((line, index) => {
    if (isBlank(line.text)) {
      open = undefined;
      return;
    }
    const mayHead = syntax !== "plain" || (!open && isBlank(lines[index + 1]?.text ?? ""));
    const heading = mayHead && headingOf(cut(text, line), syntax) !== undefined;
    const display = isBlank(line.text.replaceAll(HIDDEN, "")) ? displays.get(line.start) : undefined;
    const kind = heading ? "heading" : (display ?? (syntax === "code" ? "code" : "prose"));
    const end = line.start + cut(text, line).trimEnd().length;
    if (open?.kind === kind && !heading && !display) open.end = end;
    else blocks.push((open = { kind, start: line.start, end }));
  });
  return blocks;
}
