import { GooseError } from "../../errors";

/** The columns that the user named. Any that is absent is detected. */
export interface NamedColumns {
  question?: string;
  solution?: string;
  text?: string;
}

/** The columns to read, as the file spells them. A conversation holds both question and solution. */
export type Columns =
  { question: string; solution: string } | { conversation: string } | { text: string; title?: string };

/** Best first: a worked solution is worth more than the bare answer beside it. */
const USUAL = {
  question:
    "question problem problemstatement questiontext instruction prompt query exercise task input q frage aufgabe pregunta 问题 题目 問題",
  solution:
    "solution workedsolution solutiontext generatedsolution explanation rationale reasoning proof response output completion answer answertext a lösung antwort réponse respuesta 解答 答案 回答",
  text: "text content body document passage article markdown rawcontent maintext pagecontent html code opinion abstract 正文 本文",
  conversation: "messages conversations conversation",
  title: "title headline",
};

const LONGEST_NAME = 100;

const fold = (name: string): string =>
  name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Undefined where these names are not a header that can be used. */
export function chooseColumns(names: string[], named: NamedColumns): Columns | undefined {
  const folded = names.map((name) => (name.length <= LONGEST_NAME ? fold(name) : ""));
  const spelt = (wanted: string): string | undefined =>
    names.find((name) => name === wanted) ?? names[folded.indexOf(fold(wanted) || "?")];
  const usual = (role: keyof typeof USUAL): string | undefined =>
    USUAL[role]
      .split(" ")
      .map((word) => spelt(word) ?? spelt(`${word}s`))
      .find(
        (name) => name !== undefined && name !== spelt(named.question ?? "") && name !== spelt(named.solution ?? ""),
      );
  const find = (role: keyof NamedColumns): string | undefined => (named[role] ? spelt(named[role]) : usual(role));

  const [question, solution, text] = [find("question"), find("solution"), find("text")];
  if (!named.text && question && solution) return { question, solution };
  if (!named.text && (named.question || named.solution)) return undefined;
  const conversation = named.text ? undefined : usual("conversation");
  if (conversation) return { conversation };
  return text ? { text, title: usual("title") } : undefined;
}

export function noColumns(names: string[], named: NamedColumns): GooseError {
  const wanted = [named.question, named.solution, named.text].filter((name): name is string => Boolean(name));
  const absent = wanted.find((name) => !names.some((other) => fold(other) === fold(name)));
  const listed = names.slice(0, 20).map((name) => `"${name.slice(0, 40)}"`);
  const problem = absent
    ? `There is no column "${absent}".`
    : "No question and solution columns, or text column, were recognised.";
  return new GooseError(
    `${problem} The columns are ${listed.join(", ") || "unnamed"}. Name a question and a solution column, or a text column.`,
  );
}

export type Row = Record<string, unknown>;
export const isRow = (value: unknown): value is Row =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A row with its nested objects spread out one level, as "meta.title". */
export function flatten(row: Row): Row {
  const entries = Object.entries(row).flatMap(([name, value]): [string, unknown][] =>
    isRow(value) ? Object.entries(value).map(([inner, each]) => [`${name}.${inner}`, each]) : [[name, value]],
  );
  return Object.fromEntries(entries);
}

/** What a reader of records yields for each. `place` is for messages, such as "line 7". */
export type RawRecord<Chosen = Columns> = { place: string } & ({ row: Row; columns: Chosen } | { problem: string });
