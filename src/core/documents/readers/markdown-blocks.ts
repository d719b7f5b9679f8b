import MarkdownIt from "markdown-it";
import { type Edit, type Pass, replacing } from "../mapped-text";
import { fenceFor, indentOf, isBlank, type Line, linesOf } from "../text";
import { hideCode } from "./tidy";

// Only the block structure is wanted: markdown-it knows the lines of a block, but not the offsets inside it.
const parser = new MarkdownIt({ html: true });
parser.core.ruler.enableOnly(["block"]);

export const dropFrontMatter: Pass = (text) =>
  replacing(
    text,
    /^\s*(?:---[ \t]*\n(?:#.*\n)*[\w"-]+:[^]*?\n(?:---|\.\.\.)|\+\+\+\n[^]*?\n\+\+\+)[ \t]*(?:\n|$)/g,
    "",
  );

export function frontMatterTitle(text: string): string | undefined {
  const frontMatter = text.slice(0, dropFrontMatter(text)[0]?.end ?? 0);
  return /^title ?[:=] *(["']?)(\w.*|\P{ASCII}.*)\1$/mu.exec(frontMatter)?.[2];
}

const ADMONITION = /^(?:!!!|\?\?\?\+?|===) *(?=[\w"])([\w-]*)(?: [\w -]*)?(?:".*" *)?$/;

/** MkDocs indents the body of a note, a proof or a tab, which standard Markdown would take for code. */
export function openAdmonitions(text: string): Edit[] {
  if (!/^(?:!!!|\?\?\?|===)/m.test(text)) return [];
  const hidden = hideCode(text, "markdown");
  const edits: Edit[] = [];
  let depth = 0;
  for (const line of linesOf(text)) {
    if (isBlank(line.text)) continue;
    const indent: string[] = line.text.match(/ {4}|\t/gy) ?? [];
    depth = Math.min(depth, indent.length);
    const margin = indent.slice(0, depth).join("").length;
    const kind = ADMONITION.exec(hidden.slice(line.start + margin, line.end))?.[1];
    if (kind !== undefined) {
      const title = /"(.+)"/.exec(line.text)?.[1] ?? kind.charAt(0).toUpperCase() + kind.slice(1);
      edits.push({ ...line, text: `\n**${title}**\n` });
      depth++;
    } else if (margin > 0) edits.push({ start: line.start, end: line.start + margin, text: "" });
  }
  return edits;
}

/** Gives each kind of block one spelling: code fenced at the margin, headings with hashes, comments gone. */
export function normaliseBlocks(text: string): Edit[] {
  const lines = linesOf(text);
  const tokens = parser.parse(text, {});
  return tokens.flatMap((token, index) => {
    if (!token.map || !/^(?:fence|code_block|heading_open|html_block)$/.test(token.type)) return [];
    const own = lines.slice(...token.map);
    const [first, last] = [own[0], own.at(-1)];
    if (!first || !last) return [];
    if (token.type === "html_block") return dropComment(text, first.start, last.end);
    if (token.type === "heading_open") return normaliseHeading(first, last, token.tag);
    if (token.type === "fence") return moveFence(own, token.markup, token.info, token.content);
    // Indented HTML, formulas and footnotes only look like code.
    const opener = tokens[index - 1]?.type === "html_block" ? /^\s*(?:<\/?[a-z]|\$\$|```)/ : /^\s*(?:\$\$|```)/;
    if (opener.test(token.content)) return [];
    const fence = fenceFor(token.content);
    return [insert(first.start, `${fence}\n`), ...dedent(own, token.content), insert(last.end, `\n${fence}`)];
  });
}

const insert = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });

/** Goes first, because a comment may hold half of a code block. */
function dropComment(text: string, start: number, end: number): Edit[] {
  const comment = /^[ \t]*<!--[^]*?(?:-->|$)(?:[ \t]*\n)?/.exec(text.slice(start, end + 1));
  return comment ? [{ start, end: start + comment[0].length, text: "" }] : [];
}

function normaliseHeading(first: Line, last: Line, tag: string): Edit[] {
  const margin = { start: first.start, end: first.start + indentOf(first.text) };
  if (first === last) {
    const closing = /(?<![ #])(?: +#+ *)$/.exec(first.text);
    return [
      { ...margin, text: "" },
      ...(closing ? [{ start: first.start + closing.index, end: first.end, text: "" }] : []),
    ];
  }
  // A lone "=" or "-" in a formula that runs over several lines is no underline.
  if (last.start !== first.end + 1 || last.text.trim().length < 3 || /^\s*[>$]/.test(first.text)) return [];
  return [
    { ...margin, text: `${"#".repeat(Number(tag[1]))} ` },
    { start: first.end, end: last.end, text: "" },
  ];
}

function moveFence(lines: Line[], fence: string, info: string, code: string): Edit[] {
  const [opening, ...rest] = lines;
  if (!opening) return [];
  const language = /^[\s{.]*([\w+#-]*)/.exec(info)?.[1] ?? "";
  const closing = rest[code.split("\n").length - 1];
  const closed = closing?.text.includes(fence);
  const end = lines.at(-1)?.end ?? opening.end;
  return [
    { ...opening, text: fence + language },
    ...dedent(rest, code),
    closing && closed ? { ...closing, text: fence } : insert(end, `\n${fence}`),
  ];
}

/** Takes off what a list or quotation put before each line of code. */
function dedent(lines: Line[], code: string): Edit[] {
  return code
    .replace(/\n$/, "")
    .split("\n")
    .flatMap((content, index) => {
      const line = code ? lines[index] : undefined;
      if (!line || line.text === content) return [];
      const kept = line.text.endsWith(content) ? content.length : content.trimStart().length;
      return [{ start: line.start, end: line.end - kept, text: content.slice(0, content.length - kept) }];
    });
}
