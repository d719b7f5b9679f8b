import katex from "katex";
import { createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { cut, type Range } from "../../src/core/task/range";
import { type Mark, splitByMarks } from "./marks";

const MAX_UNKNOWN_COMMANDS = 20;
const OWN_CLASS = /^marked (?:gap|pivot-\d)$/;

/** The author's own LaTeX macros. */
export const MacrosContext = createContext<Record<string, string> | undefined>(undefined);

interface FormulaProps {
  text: string;
  /** The LaTeX, without its delimiters. */
  range: Range;
  marks: readonly Mark[];
  display: boolean;
}

export function Formula({ text, range, marks, display }: FormulaProps): VNode {
  const ref = useRef<HTMLSpanElement>(null);
  const macros = useContext(MacrosContext);
  const pieces = splitByMarks(range, marks);
  const source = cut(text, range);
  const marked = pieces
    .map((piece) => {
      const part = piece.kind === "gap" ? `\\text{${cut(text, piece)}}` : cut(text, piece);
      return piece.kind ? `\\htmlClass{marked ${piece.kind}}{${part}}` : part;
    })
    .join("");
  const kind = pieces.find((piece) => piece.kind)?.kind;

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    element.className = display ? "formula display" : "formula";
    if (pieces.length > 1 && typeset(marked, element, display, macros)) return;
    // A mark that cuts through a brace cannot be drawn inside the formula, so it covers all of it.
    if (kind) element.className += ` marked ${kind}`;
    if (typeset(source, element, display, macros)) return;
    element.className += " unparsed";
    element.textContent = source;
  }, [marked, display]);
  return <span ref={ref} dir="ltr" />;
}

/** KaTeX builds nodes and sets their styles one by one, which the content security policy allows. */
function typeset(latex: string, element: HTMLElement, displayMode: boolean, own?: Record<string, string>): boolean {
  const macros: Record<string, string> = { "\\label": "\\@firstoftwo{}", "\\mbox": "\\text", ...own };
  const supported = latex
    .replace(/\\(begin|end)\{(?:eqnarray|flalign|multline)\*?\}/g, "\\$1{align*}")
    .replace(/\\(begin|end)\{(equation|align|gather)\}/g, "\\$1{$2*}");
  for (let attempt = 0; attempt < MAX_UNKNOWN_COMMANDS; attempt++) {
    try {
      katex.render(supported, element, {
        displayMode,
        macros,
        strict: false,
        maxSize: 20,
        trust: (use) => use.command === "\\htmlClass" && OWN_CLASS.test(use.class),
      });
      return true;
    } catch (error) {
      // An author's own macro is shown by its name.
      const unknown = /Undefined control sequence: \\([a-zA-Z]+)/.exec(String(error))?.[1];
      if (!unknown) return false;
      macros[`\\${unknown}`] = `{\\mathrm{${unknown}}}`;
    }
  }
  return false;
}
