import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { cut, type Range } from "../../src/core/task/range";
import type * as Highlighter from "./highlighter";
import { type Mark, splitByMarks } from "./marks";

let highlighter: typeof Highlighter | undefined;

/** Code is drawn without colours until the grammars have arrived. */
function useTokens(code: string, language?: string): Highlighter.Token[] {
  const [loaded, setLoaded] = useState(highlighter);
  useLayoutEffect(() => {
    if (language && !loaded) void import("./highlighter").then((module) => setLoaded((highlighter = module)));
  }, [language]);
  return language && loaded ? loaded.tokenise(code, language) : [];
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
  const tokens = useTokens(cut(text, range), language);
  let position = range.start;
  const colours = tokens.map(({ length, kind }) => ({ start: position, end: (position += length), kind }));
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
