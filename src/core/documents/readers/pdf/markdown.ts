import type { HyphenJudge } from "../hyphens";
import { fenced } from "./code";
import { enumeratorRank, headingLevels } from "./headings";
import { judgeHyphens, withJoint } from "./joints";
import type { Block, Line } from "./layout";
import { tabulated } from "./tables";

export interface Markdown {
  text: string;
  pageStarts: number[];
  /** The largest heading on the first page. */
  title?: string;
}

export function writeMarkdown(blocks: Block[], pageCount: number): Markdown {
  const keepsHyphen = judgeHyphens(blocks);
  const levels = headingLevels(blocks);
  const parts: string[] = [];
  const pageStarts: number[] = [];
  let length = 0;
  let part: string | undefined;
  let enumerators: string[] = [];
  const opening = blocks.filter((block) => levels.has(block) && block.lines[0].page.index === 0);
  const [largest] = opening.sort((a, b) => b.lines[0].size - a.lines[0].size);
  const title = largest && textsOf(largest, keepsHyphen).join("");
  const write = (text: string, line?: Line): void => {
    const lead = text.length - text.trimStart().length;
    while (line && pageStarts.length <= line.page.index) pageStarts.push(length + lead);
    parts.push(text);
    length += text.length;
  };
  for (const block of blocks) {
    const [first] = block.lines;
    if (length > 0) write("\n\n");
    if (first.page.part !== undefined && first.page.part !== part) {
      [part, enumerators] = [first.page.part, []];
      write(`# ${part}\n\n`, first);
    }
    const level = levels.get(block);
    const rank = part !== undefined && level !== undefined ? enumeratorRank(first.text) : -1;
    if (rank >= 0) enumerators = [...enumerators.slice(0, rank), first.text];
    // A bare "A" would not tell a passage whether it is in the opinion or a dissent.
    const texts = rank >= 0 ? [`${part}, Part ${enumerators.join("-")}`] : textsOf(block, keepsHyphen);
    if (level !== undefined) write(`${"#".repeat(Math.min(6, level + (part ? 1 : 0)))} `, first);
    else if (block.kind !== "code" && /^(?:#+ |```|~~~|>)/.test(first.text)) write("\\", first);
    texts.forEach((text, index) => write(text, block.lines[index]));
  }
  while (pageStarts.length < pageCount) pageStarts.push(length);
  return { text: parts.join(""), pageStarts, title: /\p{L}{2}/u.test(title ?? "") ? title : undefined };
}

/** One string for each line, so that a page can begin inside a paragraph. A table is one string. */
function textsOf({ kind, lines }: Block, keepsHyphen: HyphenJudge): string[] {
  if (kind === "code") return fenced(lines);
  if (kind === "table") return [tabulated(lines)];
  return lines.map(({ text }, index) => {
    const next = lines[index + 1];
    return next ? withJoint(text, next.text, keepsHyphen) : text;
  });
}
