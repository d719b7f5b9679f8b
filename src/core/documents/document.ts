import type { Syntax } from "../task/markup";
import type { Range } from "../task/range";

/** A document as a reader leaves it: LF line ends, prose unwrapped, markup noise gone, maths and code as written. */
export interface CleanDocument {
  text: string;
  syntax: Syntax;
  codeLanguage?: string;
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
