import { type Command, InvalidArgumentError } from "commander";
import { parsePages } from "../core/documents/left-out";
import { GooseError, messageOf } from "../core/errors";
import type { ExtractOptions } from "../core/workflows/extract";
import { findDocuments } from "../core/workflows/find-documents";
import { repeated } from "./arguments";

export interface ReadingFlags {
  questionColumn?: string;
  solutionColumn?: string;
  textColumn?: string;
  skipPages?: string;
  skipSection?: string[];
}

/** The flags of every command that reads documents. */
export function addReadingFlags(command: Command): Command {
  return command
    .option("--skip-pages <pages>", "leave out these pages, such as 1-12,300-", pageList)
    .option("--skip-section <words>", "leave out sections with these words in a heading; may be repeated", repeated)
    .option("--question-column <name>", "in records, the question; detected when absent")
    .option("--solution-column <name>", "in records, the solution; detected when absent")
    .option("--text-column <name>", "in records, running text to read instead of questions and solutions");
}

export function readingOptions(flags: ReadingFlags): ExtractOptions {
  return {
    columns: { question: flags.questionColumn, solution: flags.solutionColumn, text: flags.textColumn },
    skipPages: flags.skipPages,
    skipSections: flags.skipSection,
  };
}

export async function documentsAt(paths: string[]): Promise<string[]> {
  const files = await findDocuments(paths);
  if (files.length > 0) return files;
  throw new GooseError(`There is no document that can be read in ${paths.join(", ")}.`);
}

function pageList(text: string): string {
  try {
    parsePages(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}
