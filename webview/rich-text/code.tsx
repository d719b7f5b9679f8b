import type { RootContent } from "hast";
import { common, createLowlight } from "lowlight";
import type { ComponentChildren, VNode } from "preact";
import { cut, type Range } from "../../src/core/task/range";
import { type Mark, splitByMarks } from "./marks";

const highlighter = createLowlight();
let hasGrammars = false;

/** Setting up the grammars takes a while, and most tasks have no code. */
function highlight(code: string, language: string): RootContent[] {
  if (!hasGrammars) highlighter.register(common);
  hasGrammars = true;
  return highlighter.registered(language) ? highlighter.highlight(language, code).children : [];
}

interface CodeProps {
  text: string;
  /** The part of `text` that is code. */
  range: Range;
  marks: readonly Mark[];
  language?: string;
  block: boolean;
}

export function Code({ text, range, marks, language, block }: CodeProps): VNode {
  const code = cut(text, range);
  const tree = language ? highlight(code, language) : [];
  let position = range.start;
  const colours = tokensOf(tree).map(({ length, kind }) => ({ start: position, end: (position += length), kind }));
  const coloured = (part: Range): ComponentChildren =>
    splitByMarks(part, colours).map((token) => <span class={token.kind}>{cut(text, token)}</span>);
  return (
    <code class={block ? "block" : "inline"} dir="ltr">
      {splitByMarks(range, marks).map((piece) =>
        piece.kind ? <mark class={piece.kind}>{coloured(piece)}</mark> : coloured(piece),
      )}
    </code>
  );
}

function tokensOf(nodes: readonly RootContent[], kind = ""): { length: number; kind: string }[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return [{ length: node.value.length, kind }];
    if (node.type !== "element") return [];
    const names = node.properties.className;
    return tokensOf(node.children, Array.isArray(names) ? String(names[0]) : kind);
  });
}
