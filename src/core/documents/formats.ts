export interface DocumentFormat {
  reader: "plain" | "markdown" | "html" | "restructured" | "notebook" | "latex" | "code";
  codeLanguage?: string;
}

const PROSE_EXTENSIONS = {
  plain: "txt text",
  markdown: "md markdown mdown mkd mdx rmd qmd",
  html: "html htm xhtml",
  restructured: "rst rest",
  notebook: "ipynb",
  latex: "tex ltx latex",
};

/** Keyed by VS Code's language id. */
const CODE_EXTENSIONS = {
  c: "c h",
  clojure: "clj cljs",
  coq: "coq",
  cpp: "cpp cc cxx hpp hh hxx",
  csharp: "cs",
  css: "css",
  "cuda-cpp": "cu cuh",
  dart: "dart",
  elixir: "ex exs",
  erlang: "erl",
  fortran: "f f90 f95",
  fsharp: "fs",
  go: "go",
  groovy: "groovy",
  haskell: "hs",
  java: "java",
  javascript: "js mjs cjs jsx",
  julia: "jl",
  kotlin: "kt kts",
  lean: "lean",
  lisp: "lisp el scm rkt",
  lua: "lua",
  ocaml: "ml mli",
  perl: "pl pm",
  php: "php",
  powershell: "ps1",
  python: "py pyi",
  r: "r",
  ruby: "rb",
  rust: "rs",
  scala: "scala",
  shellscript: "sh bash zsh",
  solidity: "sol",
  sql: "sql",
  swift: "swift",
  typescript: "ts mts cts tsx",
  zig: "zig",
};

const PROSE_LANGUAGES = {
  plain: "plaintext asciidoc org log git-commit",
  markdown: "markdown mdx rmd quarto",
  html: "html xhtml",
  restructured: "restructuredtext",
  latex: "latex tex",
};

function index(table: Record<string, string>, format: (key: string) => DocumentFormat): [string, DocumentFormat][] {
  return Object.entries(table).flatMap(([key, names]) =>
    names.split(" ").map((name): [string, DocumentFormat] => [name, format(key)]),
  );
}

const prose = (reader: string): DocumentFormat => ({ reader: reader as DocumentFormat["reader"] });
const code = (codeLanguage: string): DocumentFormat => ({ reader: "code", codeLanguage });
const BY_EXTENSION = new Map([...index(PROSE_EXTENSIONS, prose), ...index(CODE_EXTENSIONS, code)]);
const BY_LANGUAGE = new Map(index(PROSE_LANGUAGES, prose));

const extensionOf = (path: string): string => /\.([^./\\]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";

/** Undefined unless the file is one text that a reader knows. */
export function formatOfPath(path: string): DocumentFormat | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}

const PACKAGES = ["pdf", "docx", "epub"] as const;
export type PackageKind = (typeof PACKAGES)[number];
export type RecordKind = "json-lines" | "csv" | "parquet";

export const packageKindOf = (path: string): PackageKind | undefined =>
  PACKAGES.find((kind) => kind === extensionOf(path));

export function recordKindOf(path: string): RecordKind | undefined {
  if (/\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path)) return "json-lines";
  if (/\.[ct]sv(?:\.gz)?$/i.test(path)) return "csv";
  return extensionOf(path) === "parquet" ? "parquet" : undefined;
}

/** Whether the file's text has to be unpacked before an editor can show it. */
export const isPackaged = (path: string): boolean => packageKindOf(path) !== undefined;

export const isReadable = (path: string): boolean =>
  (formatOfPath(path) ?? packageKindOf(path) ?? recordKindOf(path)) !== undefined;

/** The editor says "plaintext" of any language that it has no extension for, so there the path decides. */
export function formatOfLanguage(languageId: string, path?: string): DocumentFormat {
  const byPath = languageId === "plaintext" && path ? formatOfPath(path) : undefined;
  return byPath ?? BY_LANGUAGE.get(languageId) ?? code(languageId);
}

const CLOSING_TAG = /<\/(?:p|div|span|a|b|i|em|strong|li|h[1-6]|td|math|su[bp]|code|pre|script)>|<br ?\/?>|<img /gi;
const MARKDOWN_SIGN = /^```|^#{1,6} \S.*\n\r?\n|\]\((?:https?:|[#./])|(?<![\w*])\*\*\w[^*\n]{0,200}\*\*/m;

/** The reader for text that calls itself plain, but may have been pasted from a web page, Markdown or LaTeX. */
export function sniffReader(text: string): DocumentFormat["reader"] {
  if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body)\b/i.test(text)) return "html";
  if (/^\\(?:documentclass|section\*?\{|begin\{(?:document|proof|theorem|lemma)\})/m.test(text)) return "latex";
  // A long report that quotes a tag or two is still plain text.
  const tags = text.match(CLOSING_TAG)?.length ?? 0;
  if (tags > text.length / 10_000) return /^\s*<[a-z]/i.test(text) && !MARKDOWN_SIGN.test(text) ? "html" : "markdown";
  // Markdown has no pages, and would take the indented paragraphs of a typed report for code.
  const typed = /\f|^ {4,}\p{Lu}.{40,}\n {0,8}\p{Ll}+ \p{Ll}+ /mu.test(text);
  return !typed && MARKDOWN_SIGN.test(text.slice(0, 20_000)) ? "markdown" : "plain";
}
