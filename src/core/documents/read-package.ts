import { pacer } from "../pace";
import { shift } from "../task/range";
import type { CleanDocument } from "./document";
import type { PackageKind } from "./formats";
import { original, replacing, runPasses } from "./mapped-text";
import { assemble, readText, usableTitle } from "./read";
import { warningsFor } from "./readers/pdf/unreadable-pages";

/** Book generators put a chapter's name above the author's own heading of the same words. */
const RUNNING_HEADING = /<h1[^<>]*>([^<>]+)<\/h1>(?=(?:\s|<\/?(?:div|section)[^<>]*>)*<h1[^<>]*>\1<\/h1>)/;

/** Print spells out where a link to supplementary matter leads. Like any other link's target, that is dropped. */
const PRINTED_LINK = /,? at https?:\/\/[^\s()]+(?=\))(?<=\([^()\n]{0,200}\b(?:supplement|appendix)[^()\n]{0,400})/gi;

/** A PDF, DOCX or EPUB has no text to point into but the clean one, so its map is the identity. */
export async function readPackage(kind: PackageKind, bytes: Buffer, signal?: AbortSignal): Promise<CleanDocument> {
  if (kind === "pdf") {
    const { readPdf } = await import("./readers/pdf");
    const { text, title, pageStarts, unreadablePages } = await readPdf(bytes, signal);
    const linked = runPasses(original(text), (printed) => replacing(printed, PRINTED_LINK, ""));
    const document = assemble({ clean: original(linked.text), title }, "markdown");
    const starts = pageStarts.map((start) => linked.fromSource({ start, end: start }).start);
    return { ...document, pageStarts: starts, warnings: warningsFor(unreadablePages) };
  }
  const { title, chapters, warnings } =
    kind === "docx"
      ? (await import("./readers/word/docx")).readDocx(bytes)
      : (await import("./readers/epub")).readEpub(bytes);
  const pause = pacer(signal);
  const groups = [];
  let text = "";
  for await (const html of chapters) {
    await pause();
    const chapter = readText(html.replace(RUNNING_HEADING, ""), { reader: "html" });
    if (!chapter.text) continue;
    if (text) text += "\n\n";
    for (const group of chapter.groups) groups.push(shift(group, text.length));
    text += chapter.text;
  }
  return { ...assemble({ clean: original(text), groups, title: usableTitle(title) }, "markdown"), warnings };
}
