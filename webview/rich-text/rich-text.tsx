import MarkdownIt from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { type Atom, findAtoms, type Syntax } from "../../src/core/task/markup";
import { cut } from "../../src/core/task/range";
import { Code } from "./code";
import { Formula } from "./formula";
import { latexProseToMarkdown } from "./latex-prose";
import { type Mark, splitByMarks } from "./marks";

// Unicode keeps these for a program's own use. They carry marks and atoms through the Markdown parser.
const ATOM = "\ufdd0";
const END_MARK = "\ufdd1";
const FIRST_MARK = 0xfdd2;
const SIGNAL = /([\ufdd0-\ufdef])/g;

// No HTML, links or images: a document's text is only ever text.
const parsers = {
  plain: new MarkdownIt("zero").enable("newline"),
  rich: new MarkdownIt("zero").enable([
    "newline",
    "emphasis",
    "strikethrough",
    "escape",
    "list",
    "heading",
    "blockquote",
    "table",
  ]),
};
type Token = ReturnType<typeof parsers.plain.parse>[number];

interface RichTextProps {
  text: string;
  syntax: Syntax;
  language?: string;
  /** In order, never overlapping. */
  marks?: readonly Mark[];
}

/** Prose, maths and code, drawn as nodes and never as HTML. */
export function RichText({ text: given, syntax, language, marks = [] }: RichTextProps): VNode {
  const text = given.replace(SIGNAL, "\ufffd");
  if (syntax === "code") {
    return (
      <div class="rich">
        <Code text={text} range={{ start: 0, end: text.length }} marks={marks} language={language} block />
      </div>
    );
  }
  const atoms = findAtoms(text, syntax);
  const kinds = marks.map((mark) => mark.kind);
  const withSignals = (start: number, end: number): string =>
    splitByMarks({ start, end }, marks)
      .map((piece) =>
        piece.kind
          ? String.fromCharCode(FIRST_MARK + kinds.indexOf(piece.kind)) + cut(text, piece) + END_MARK
          : cut(text, piece),
      )
      .join("");
  const starts = [0, ...atoms.map((atom) => atom.end)];
  const prose = starts.map((start, index) => withSignals(start, atoms[index]?.start ?? text.length)).join(ATOM);

  const tokens = parsers[syntax === "plain" ? "plain" : "rich"].parse(
    syntax === "latex" ? latexProseToMarkdown(prose) : prose,
    {},
  );
  const drawn = atoms.map((atom) => drawAtom(text, atom, marks));
  let kind: string | undefined;
  const drawText = (content: string): ComponentChild[] =>
    content.split(SIGNAL).map((part, index) => {
      if (index % 2 === 0) return kind && part ? <mark class={kind}>{part}</mark> : part;
      if (part === ATOM) return drawn.shift();
      kind = kinds[part.charCodeAt(0) - FIRST_MARK];
      return null;
    });
  return (
    <div class="rich" dir="auto">
      {toNodes(tokens, drawText)}
    </div>
  );
}

function toNodes(tokens: readonly Token[], drawText: (content: string) => ComponentChild[]): ComponentChild[] {
  const open: { token?: Token; children: ComponentChild[] }[] = [{ children: [] }];
  const add = (child: ComponentChild): unknown => open.at(-1)?.children.push(child);
  for (const token of tokens) {
    if (token.hidden) continue;
    if (token.nesting === 1) open.push({ token, children: [] });
    else if (token.nesting === -1) {
      const closed = open.pop();
      // A document's headings are not the panel's.
      const isHeading = /^h\d$/.test(token.tag);
      add(
        h(
          isHeading ? "p" : token.tag,
          { class: isHeading ? "title" : undefined, start: closed?.token?.attrGet("start") },
          closed?.children,
        ),
      );
    } else if (token.children) add(toNodes(token.children, drawText));
    else add(token.tag === "br" ? <br /> : drawText(token.content));
  }
  return open[0]?.children ?? [];
}

const DELIMITERS = {
  maths: /^(\$\$|\$|\\[[(])[^]*?(\$\$|\$|\\[\])])$/,
  block: /^(.*\n)[^]*?(\n?[ \t]*(?:`{3,}|~{3,}|\\end\{\w+\})[ \t]*|)$/,
  inline: /^(`+|\\verb\*?.)[^]*?(`+|.)$/,
};

function drawAtom(text: string, atom: Atom, marks: readonly Mark[]): VNode {
  const pattern = DELIMITERS[atom.kind === "maths" ? "maths" : atom.display ? "block" : "inline"];
  const [, opening = "", closing = ""] = pattern.exec(cut(text, atom)) ?? [];
  const range = { start: atom.start + opening.length, end: atom.end - closing.length };
  if (atom.kind === "maths") return <Formula text={text} range={range} marks={marks} display={atom.display} />;
  const language = atom.display ? /[`~][\s{.]*([\w+#]+)/.exec(opening)?.[1] : undefined;
  return <Code text={text} range={range} marks={marks} language={language} block={atom.display} />;
}
