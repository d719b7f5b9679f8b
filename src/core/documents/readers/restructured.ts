import { type Edit, type MappedText, type Reading, runPasses } from "../mapped-text";
import { LIST_MARKER } from "../structure";
import { fenceFor, indentOf, isBlank, type Line, linesOf } from "../text";
import { tagFor } from "./cross-references";
import { readMarkdown } from "./markdown";
import { convertInline } from "./restructured-inline";

/** reStructuredText is respelt as Markdown, and then read as that. */
export const readRestructured = (input: MappedText): Reading =>
  readMarkdown(runPasses(input, (text) => new BlockConverter(text).convert(), convertInline));

const ADORNMENT = /^([=\-~^"'`#*+_:.])\1{2,}\s*$/;
const TABLE_BORDER = /^\s*=+(?: +=+)+\s*$/;
const DIRECTIVE = /^\s*\.\. +([\w:+-]+?) ?::(?: +|$)/;
const OPTION = /^\s*:[\w-]+:(?: |$)/;
const CODE = /^(?:code|code-block|sourcecode|parsed-literal|doctest|testcode|ipython|plot|jupyter-execute)$/;
const NOT_TEXT =
  /^(?:image|toctree|contents|index|raw|include|literalinclude|meta|highlight|role|default-role|sectnum|tabularcolumns|bibliography|graphviz|testsetup|todo|auto\w+|\w*module|\w*author)$/;
/** Their argument is a file or a setting, and their body is text. */
const WRAPPER = /^(?:figure|only|container|rst-class|class|compound|glossary|epigraph|hlist|tabs|tab-set)$/;

class BlockConverter {
  private readonly edits: Edit[] = [];
  /** A heading's level is the order in which its style of underline first appears. */
  private readonly headingStyles: string[] = [];

  /** The labels of the formulas that the text cites. */
  private readonly cited: Set<string>;
  private readonly lines: Line[];

  constructor(text: string) {
    this.lines = linesOf(text);
    this.cited = new Set(text.match(/(?<=:eq:`)[^`\n]+/g));
  }

  convert(): Edit[] {
    for (let index = 0; index < this.lines.length;) index = this.block(index);
    return this.edits;
  }

  /** Converts what starts at a line, and returns the index of the line after it. */
  private block(index: number): number {
    const line = this.lines[index];
    if (!line || isBlank(line.text)) return index + 1;
    if (/^\s*(?:\.\.|__)(?:\s|$)/.test(line.text)) return this.directive(line, index);
    const opens = isBlank(this.textAt(index - 1));
    if (opens && (TABLE_BORDER.test(line.text) || /^\s*>>> /.test(line.text))) {
      let end = index;
      while (!isBlank(this.textAt(end))) end++;
      this.listing(this.lines.slice(index, end), "");
      return end;
    }
    return this.heading(line, index) ?? this.prose(line, index);
  }

  private heading(line: Line, index: number): number | undefined {
    const overlined = ADORNMENT.test(line.text);
    const [title, under] = this.lines.slice(index + Number(overlined), index + Number(overlined) + 2);
    if (!title || !under || isBlank(title.text) || !ADORNMENT.test(under.text)) {
      if (!overlined) return undefined;
      this.drop([line]);
      return index + 1;
    }
    const style = under.text.charAt(0).repeat(overlined ? 2 : 1);
    if (!this.headingStyles.includes(style)) this.headingStyles.push(style);
    const hashes = "#".repeat(Math.min(6, this.headingStyles.indexOf(style) + 1));
    this.edits.push(
      { start: line.start, end: title.start + indentOf(title.text), text: `${hashes} ` },
      { ...under, text: "" },
    );
    return index + Number(overlined) + 2;
  }

  /** Indentation goes, since Markdown would take it for code. "::" at the end announces real code. */
  private prose(line: Line, index: number): number {
    const indent = indentOf(line.text);
    const marker = /^(?:#\. |\| (?!.*\|\s*$))/.exec(line.text.slice(indent))?.[0] ?? "";
    const isTerm = isBlank(this.textAt(index - 2)) && indent > indentOf(this.textAt(index - 1));
    const afterTerm = isTerm && !isBlank(this.textAt(index - 1)) && !/^\s*(?:#\.|[:.])/.test(this.textAt(index - 1));
    const lead = afterTerm && !LIST_MARKER.test(this.textAt(index - 1)) ? "\n" : "";
    this.edits.push({
      start: line.start,
      end: line.start + indent + marker.length,
      text: lead + (marker === "#. " ? "1. " : ""),
    });
    const colons = /(?:(?:^|\s)\s?::|(?<=:):)\s*$/.exec(line.text.slice(indent));
    if (!colons || !isBlank(this.textAt(index + 1))) return index + 1;
    this.edits.push({ start: line.start + indent + colons.index, end: line.end, text: "" });
    const body = this.bodyAfter(index, LIST_MARKER.exec(line.text)?.[0].length ?? indent);
    this.listing(body, "");
    return index + 1 + body.length;
  }

  private directive(line: Line, index: number): number {
    const [opening = "", written] = DIRECTIVE.exec(line.text) ?? [];
    const name = written?.replace(/^.*:/, "").toLowerCase();
    const all = this.bodyAfter(index, indentOf(line.text));
    const after = index + 1 + all.length;
    const argument = { start: line.start + opening.length, end: line.end, text: line.text.slice(opening.length) };
    // With no name it is a comment, a link target, a footnote or a substitution.
    if (!name || NOT_TEXT.test(name)) {
      this.drop([line, ...all]);
      return after;
    }
    if (name === "math") {
      this.edits.push({ start: line.start, end: argument.start, text: "" });
      this.formulas([argument, ...all]);
      return after;
    }
    const options = all.slice(
      0,
      Math.max(
        0,
        [...all, line].findIndex(({ text }) => !OPTION.test(text)),
      ),
    );
    this.drop(options);
    if (CODE.test(name)) {
      this.drop([line]);
      this.listing(all.slice(options.length), /^[\w+#-]*(?=\s*$)/.exec(argument.text)?.[0] ?? "");
      return after;
    }
    const label = name.charAt(0).toUpperCase() + name.slice(1).replace("eealso", "ee also");
    if (WRAPPER.test(name)) this.drop([line]);
    else
      this.edits.push({
        start: line.start,
        end: argument.start,
        text: /^(?:admonition|topic|sidebar|rubric)$/.test(name) ? "" : `**${label}.** `,
      });
    return index + 1 + options.length;
  }

  /** Blank lines separate the formulas of one directive. */
  private formulas(lines: Line[]): void {
    const runs: Line[][] = [[]];
    for (const line of lines) {
      if (OPTION.test(line.text)) this.drop([line]);
      else if (isBlank(line.text)) runs.push([]);
      else runs.at(-1)?.push(line);
    }
    const label = lines.map(({ text }) => /^\s*:(?:label|name): +(.*\S)/.exec(text)?.[1]).find(Boolean);
    const tagged = label && this.cited.has(label) ? runs.findLast((run) => run.length > 0) : undefined;
    for (const run of runs) {
      const [first, last] = [run[0], run.at(-1)];
      if (!first || !last) continue;
      const tex = run.map(({ text }) => text).join("\n");
      const stands = /^\s*\\begin\{(?:equation|align|gather|multline|eqnarray)\*?\}/.test(tex);
      // Sphinx sets a formula in an aligning environment of its own accord.
      const aligns = /&|\\\\/.test(tex.replace(/\\begin\{(\w+)\}[^]*?\\end\{\1\}/g, ""));
      const tag = run === tagged ? ` \\tag{${tagFor(label ?? "")}}` : "";
      const [begin, end] = aligns ? ["\\begin{aligned}", "\\end{aligned}"] : ["", ""];
      const [open, close] = stands ? ["", ""] : [`$$${begin}`, `${end}${tag}$$`];
      let start = first.start;
      for (const line of run) {
        this.edits.push({ start, end: line.start + indentOf(line.text), text: line === first ? `\n${open}` : " " });
        start = line.start + line.text.trimEnd().length;
      }
      this.edits.push({ start, end: last.end, text: close });
    }
  }

  private listing(lines: Line[], language: string): void {
    const code = lines.filter(({ text }) => !isBlank(text));
    const [first, last] = [code[0], code.at(-1)];
    if (!first || !last) return;
    const margin = code.reduce((least, { text }) => Math.min(least, indentOf(text)), Infinity);
    const fence = fenceFor(code.map(({ text }) => text).join("\n"));
    for (const line of code) {
      this.edits.push({
        start: line.start,
        end: line.start + margin,
        text: line === first ? `${fence}${language}\n` : "",
      });
    }
    this.edits.push({ start: last.end, end: last.end, text: `\n${fence}` });
  }

  /** The lines that follow, as long as they are blank or indented further than the margin. */
  private bodyAfter(index: number, margin: number): Line[] {
    let end = index + 1;
    while (end < this.lines.length && (isBlank(this.textAt(end)) || indentOf(this.textAt(end)) > margin)) end++;
    return this.lines.slice(index + 1, end);
  }

  private drop(lines: Line[]): void {
    for (const line of lines) this.edits.push({ ...line, text: "" });
  }

  private textAt(index: number): string {
    return this.lines[index]?.text ?? "";
  }
}
