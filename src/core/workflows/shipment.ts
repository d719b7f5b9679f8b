import { basename } from "node:path";
import type { Dataset } from "../dataset/dataset";
import { exportRow } from "../dataset/export/formats";
import type { Split } from "../dataset/split-record";
import { GooseError } from "../errors";
import { shortHash } from "../hash";
import { studentPrompt } from "../task/student-prompt";
import { plural, wholePercent } from "../task/text";
import { isOnThisMachine } from "../this-machine";
import { buildJobPackage, type JobPackage, MIB, packedBytes } from "../training/job-package";
import { describeRecipe } from "../training/receipt";
import { parseTrainingSettings, type TrainingWishes } from "../training/settings";
import { assertRecipeTakes, Blend, type ExtraFiles, OwnQuestions, readEntryPoint } from "./job-extras";
import { selectTrainingSet, type SelectionOptions, type TrainingSet } from "./training-set";
import { describeTrainingSet, EXAMPLES_SHOWN } from "./training-set-summary";

export interface SendOptions
  extends
    TrainingWishes,
    ExtraFiles,
    Pick<SelectionOptions, "includeErrors" | "includeEasy" | "student" | "validationShare" | "signal"> {
  /** The largest upload, in MiB. */
  uploadSize?: number;
}

/** Enough to tell later which tasks a model was trained on, and whether they have been edited since. */
export interface SentTask {
  id: string | undefined;
  split: Split;
  promptHash: string;
}

/** A job that is packed and has not left. */
export interface Shipment {
  dataset: Dataset;
  job: JobPackage;
  set: TrainingSet;
  tasks: SentTask[];
  /** What guessing would score on the tasks. */
  chance: number;
  blend?: Blend;
  questions?: OwnQuestions;
  entryPoint?: string;
}

export async function prepareShipment(
  dataset: Dataset,
  options: SendOptions,
  trainerFolder: string,
): Promise<Shipment> {
  const { signal, uploadSize } = options;
  const settings = parseTrainingSettings({ ...options, recipe: options.recipe ?? (options.entryPoint && "custom") });
  assertRecipeTakes(settings, options);
  const program = options.entryPoint ? await readEntryPoint(options.entryPoint) : undefined;
  const questions = options.questions ? await OwnQuestions.read(options.questions) : undefined;
  const blend = options.blend ? new Blend(options.blend, questions) : undefined;
  const set = await selectTrainingSet(dataset, {
    ...options,
    student: options.student ?? settings.baseModel,
    exclude: (task) => questions?.objectionTo(task),
  });
  assertFitToSend(set, dataset);

  const tasks: SentTask[] = [];
  let guesses = 0;
  async function* rows(split: Split): AsyncGenerator<object> {
    let index = 0;
    for await (const task of set.tasks(split)) {
      tasks.push({ id: task.id, split, promptHash: shortHash(studentPrompt(task)) });
      guesses += 1 / task.options.length;
      const place = { split, index: index++ };
      yield settings.recipe === "verl"
        ? exportRow("verl", task, place)
        : { ...exportRow("trl", task, place), choices: task.options.length };
    }
  }
  const data = {
    "train.jsonl": rows("train"),
    "validation.jsonl": rows("validation"),
    ...(blend && { "blend.jsonl": blend.rows() }),
    ...(questions && { "questions.jsonl": questions.rows }),
  };
  const uploadBytes = uploadSize && uploadSize * MIB;
  const job = await buildJobPackage({ data, settings, trainerFolder, entryPoint: program, uploadBytes, signal });
  const entryPoint = options.entryPoint && basename(options.entryPoint);
  return { dataset, job, set, tasks, chance: guesses / tasks.length, blend, questions, entryPoint };
}

function assertFitToSend({ secrets, counts }: TrainingSet, dataset: Dataset): void {
  const name = basename(dataset.path);
  if (secrets.length > 0) {
    const examples = secrets.slice(0, EXAMPLES_SHOWN).map(({ line, message }) => `Line ${line}: ${message}`);
    throw new GooseError(
      `Nothing was sent: ${name} holds ${plural(secrets.length, "possible secret")}. ${examples.join(" ")} ` +
        "Remove each from its task, or dismiss the finding if it is harmless.",
    );
  }
  if (counts.train === 0) {
    throw new GooseError(`Every task of ${name} is held out for validation. Add tasks from other sources.`);
  }
}

/** What will leave and for where, for the user to agree to. A dry run has no address. */
export function describeShipment(shipment: Shipment, address?: string): string[] {
  const { dataset, job, set, tasks, blend, questions } = shipment;
  const more = set.sources.length > EXAMPLES_SHOWN ? ` and ${set.sources.length - EXAMPLES_SHOWN} more` : "";
  const from = set.sources.length > 0 ? `, made from ${set.sources.slice(0, EXAMPLES_SHOWN).join(", ")}${more}` : "";
  const kilobytes = Math.ceil(packedBytes([job, ...job.parts]) / 1000).toLocaleString("en");
  const uploads = job.parts.length > 0 ? `, in ${job.parts.length + 1} uploads` : "";
  const overlapping = blend?.overlapping ? ` Left out for overlapping your questions: ${blend.overlapping}.` : "";
  const lines = [
    address && `To: the Ray cluster at ${address}`,
    `What: ${plural(tasks.length, "task")} in ${basename(dataset.path)}${from}, with the training program (${kilobytes} kB in all${uploads}). A passage with its answer is the source text itself. File names and keys stay here.`,
    blend &&
      `Blend: ${plural(blend.count, "row")} of ${blend.name}, for ${wholePercent(job.settings.blendRatio)} of the training.${overlapping}`,
    questions && `Your questions: ${questions.rows.length} from ${questions.name}, asked before and after training.`,
    `Job: ${describeRecipe(job.settings, shipment.entryPoint)}`,
    ...describeTrainingSet(set),
    address &&
      isExposed(new URL(address)) &&
      "Warning: this address is not encrypted, so others on the network can read the tasks and any token. Use an SSH tunnel or https.",
  ];
  return lines.flatMap((line) => line || []);
}

const isExposed = (url: URL): boolean => url.protocol === "http:" && !isOnThisMachine(url);
