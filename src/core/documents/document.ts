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
  title?: string;
  /** The author's LaTeX macros in KaTeX's form, such as `"\\R": "\\mathbb{R}"`. */
  macros?: Record<string, string>;
  /** Where each LaTeX `\label` stood, in clean offsets. */
  labels?: ReadonlyMap<string, number>;
  /** Where each page starts, in clean offsets. */
  pageStarts?: number[];
  /** What could not be read, such as scanned pages, as sentences for the user. */
  warnings?: string[];
  /** Where a range of the clean text stands in the original. */
  toSource: (range: Range) => Range;
  /** The clean text that a range of the original covers. Empty where it covers only dropped markup. */
  fromSource: (range: Range) => Range;
}

/** A stretch of a clean document: `text` is `document.text.slice(start, end)`. */
export interface Passage extends Range {
  text: string;
  /** The document's own, or "code" for a passage that lies wholly inside a code block. */
  syntax: Syntax;
  codeLanguage?: string;
  /** The nearest heading above it. */
  section?: string;
  /** The page that it starts on, from 1. */
  page?: number;
  /** What a student needs and the passage lacks: where it is from, and any statement that it proves or cites. */
  context?: string;
  /** The document's macros that the passage and its context use. */
  macros?: Record<string, string>;
}

/** `source` is the text that the document's map points into. For PDF, DOCX and EPUB it is the clean text itself. */
export interface DocumentFile {
  document: CleanDocument;
  source: string;
}
