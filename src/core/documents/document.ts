import type { Syntax } from "../task/markup";
import type { Range } from "../task/range";

/** A paragraph, heading, display formula or piece of code, in clean offsets. */
export interface Block extends Range {
  kind: "heading" | "prose" | "maths" | "code";
}

/** A document as a reader leaves it: LF line ends, prose unwrapped, markup noise gone, maths and code as written. */
export interface CleanDocument {
  text: string;
  syntax: Syntax;
  codeLanguage?: string;
  /** In order. Only white space lies between them. */
  blocks: Block[];
  /** Stretches that read as one, such as a worked example or a theorem with its proof. In order, not overlapping. */
  groups: Range[];
  /** Where a range of the clean text stands in the original. */
  toSource(range: Range): Range;
  /** The clean text that a range of the original covers. Empty where it covers only dropped markup. */
  fromSource(range: Range): Range;
}

/** A stretch of a clean document: `text` is `document.text.slice(start, end)`. */
export interface Passage extends Range {
  text: string;
  /** The document's own, or "code" for a passage that lies wholly inside a code block. */
  syntax: Syntax;
  codeLanguage?: string;
  /** The nearest heading above it. */
  section?: string;
}
