import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { GooseError, messageOf } from "../errors";
import { originalPassage } from "../task/question";
import type { Task } from "../task/row";
import { QuestionIndex } from "../training/overlap";
import type { Question } from "../training/question";
import type { TrainingSettings } from "../training/settings";
import { readQuestions } from "./question-file";

/** Paths of the user's files that go with the dataset. */
export interface ExtraFiles {
  /** Another RLVR dataset, to train on as well. */
  blend?: string;
  /** Questions and answers that are asked before and after training. */
  questions?: string;
  /** The Python file that the custom recipe runs. */
  entryPoint?: string;
}

/** Refuses a wish that the recipe would otherwise ignore without a word. */
export function assertRecipeTakes(settings: TrainingSettings, { blend, questions, entryPoint }: ExtraFiles): void {
  const { recipe, directAnswers, nodes, gpusPerNode } = settings;
  const refusals: [applies: unknown, message: string][] = [
    [recipe === "custom" && !entryPoint, "The custom recipe needs an entry point: the Python file to run."],
    [recipe !== "custom" && entryPoint, "Only the custom recipe runs your own entry point. Choose it, or remove that."],
    [
      recipe === "verl" && (blend || questions || directAnswers),
      "Blending, your own questions and direct answers need the TRL recipe. Choose it, or remove them.",
    ],
    [
      recipe === "trl" && nodes * gpusPerNode > 1,
      "The TRL recipe uses one GPU. For several GPUs or nodes, choose the verl recipe.",
    ],
    [
      recipe === "trl" && directAnswers && blend,
      "A direct answer is one letter, which a blended dataset's answers need not be. Turn one of the two off.",
    ],
  ];
  const refusal = refusals.find(([applies]) => applies);
  if (refusal) throw new GooseError(refusal[1]);
}

export async function readEntryPoint(path: string): Promise<string> {
  if (!path.endsWith(".py")) throw new GooseError(`The entry point must be a Python file, and ${path} is not.`);
  return readFile(path, "utf8").catch((error: unknown) => {
    throw new GooseError(`Cannot read the entry point: ${messageOf(error)}.`, { cause: error });
  });
}

/** The user's own questions, which no training row may give away. */
export class OwnQuestions {
  readonly rows: Question[] = [];
  readonly index = new QuestionIndex();

  private constructor(readonly name: string) {}

  static async read(path: string): Promise<OwnQuestions> {
    const own = new OwnQuestions(basename(path));
    for await (const { question, text } of readQuestions(path)) {
      own.rows.push(question);
      // A long answer can be given away too.
      own.index.add(text, own.rows.length);
      own.index.add(question.answer, own.rows.length);
    }
    return own;
  }

  objectionTo(task: Task): string | undefined {
    const number = this.index.overlapping(originalPassage(task)?.passage ?? task.question);
    return number === undefined ? undefined : `It shares wording with question ${number} of ${this.name}.`;
  }
}

/** Another dataset's rows, counted as they are streamed. */
export class Blend {
  readonly name: string;
  count = 0;
  overlapping = 0;

  constructor(
    private readonly path: string,
    private readonly questions?: OwnQuestions,
  ) {
    this.name = basename(path);
  }

  async *rows(): AsyncGenerator<Question> {
    for await (const { question, text } of readQuestions(this.path)) {
      if (this.questions?.index.overlapping(text)) this.overlapping++;
      else {
        this.count++;
        yield question;
      }
    }
    if (this.count === 0) throw new GooseError(`Every row of ${this.name} overlaps your questions. Blend in another.`);
  }
}
