import { checkFile, explainFailure } from "../documents/files";
import { recordKindOf } from "../documents/formats";
import { readTable } from "../documents/records/csv";
import { readJsonValues } from "../documents/records/json-lines";
import { GooseError } from "../errors";
import { type ReadQuestion, toQuestion } from "../training/question";

const QUESTION_COLUMNS = ["question", "prompt", "problem"];

/** Streams a file of questions with their answers. A bad row stops it, since leaving one out would change the test. */
export async function* readQuestions(path: string): AsyncGenerator<ReadQuestion> {
  let count = 0;
  try {
    await checkFile(path);
    for await (const { place, value } of recordKindOf(path) === "csv" ? tableRows(path) : readJsonValues(path)) {
      if (value === undefined) throw new GooseError(`${place} is not JSON. Write one whole object on each line.`);
      const read = toQuestion(value, `row-${++count}`);
      if (typeof read === "string") throw new GooseError(`${place} ${read}`);
      yield read;
    }
  } catch (error) {
    throw explainFailure(path, error);
  }
  if (count === 0) throw new GooseError(`${path} holds no questions.`);
}

async function* tableRows(path: string): AsyncGenerator<{ place: string; value: unknown }> {
  const isHeader = (names: string[]): true | undefined => {
    const lower = names.map((name) => name.toLowerCase());
    return (lower.includes("answer") && QUESTION_COLUMNS.some((name) => lower.includes(name))) || undefined;
  };
  const noHeader = (): GooseError => new GooseError('it needs a header with the columns "question" and "answer".');
  for await (const record of readTable(path, isHeader, noHeader)) {
    if ("problem" in record) throw new GooseError(`${record.place} cannot be read: ${record.problem}.`);
    const cells = Object.entries(record.row).filter(([, cell]) => cell !== "");
    yield { place: record.place, value: Object.fromEntries(cells.map(([name, cell]) => [name.toLowerCase(), cell])) };
  }
}
