import * as z from "zod";
import { GooseError } from "../errors";

const wholeNumber = (what: string, least: number): z.ZodInt => {
  const error = `${what} must be a whole number, ${least} or more.`;
  return z.int({ error }).min(least, { error });
};
const positive = (what: string): z.ZodNumber => {
  const error = `${what} must be a number above 0.`;
  return z.number({ error }).positive({ error });
};

export const TRAINING_RECIPES = ["trl", "verl", "custom"] as const;

/** ProRL's. An adapter starts from nothing and has few weights, so it takes larger steps. */
const LEARNING_RATES = { full: 2e-6, lora: 2e-5 };

const BAD_KL = "The KL coefficient must be a number, 0 or more.";
const BAD_RATIO = "The blend ratio must be above 0 and below 1.";
const NO_MODEL = "Name the base model: a model on Hugging Face, or a folder on the cluster.";

const wishesSchema = z.object({
  recipe: z.enum(TRAINING_RECIPES, { error: "The training recipe must be trl, verl or custom." }).default("trl"),
  baseModel: z.string({ error: NO_MODEL }).trim().min(1, { error: NO_MODEL }),
  /** Updates of the weights. Each rollout feeds two. */
  steps: wholeNumber("The number of steps", 1).default(100),
  /** Replies sampled for each task. GRPO learns by comparing them. */
  groupSize: wholeNumber("The group size", 2).optional(),
  tasksPerRollout: wholeNumber("The number of tasks per rollout", 1).optional(),
  maxCompletionTokens: wholeNumber("The longest reply, in tokens,", 1).optional(),
  learningRate: positive("The learning rate").optional(),
  /** The pull back towards the reference model. ProRL v2's value; 0 turns it off. */
  klCoefficient: z.number({ error: BAD_KL }).min(0, { error: BAD_KL }).default(1e-4),
  /** Trains a small adapter and leaves the model's own weights alone. */
  lora: z.boolean().default(false),
  /** The model names a letter at once, without reasoning. For models too small to keep to the answer format. */
  directAnswers: z.boolean().default(false),
  /** The share of the training draws that come from the blended dataset, if there is one. */
  blendRatio: z.number({ error: BAD_RATIO }).gt(0, { error: BAD_RATIO }).lt(1, { error: BAD_RATIO }).default(0.5),
  /** The most questions of each set that are asked before and after training. */
  evaluationLimit: wholeNumber("The evaluation limit", 0).optional(),
  gpusPerNode: wholeNumber("The number of GPUs on each node", 1).default(1),
  nodes: wholeNumber("The number of nodes", 1).default(1),
  temperature: positive("The temperature").default(1),
  seed: wholeNumber("The seed", 0)
    .max(2 ** 32 - 1, { error: "The seed must be below 2^32." })
    .default(0),
  /** On the cluster. Each job saves its model in a folder of its own there. */
  outputFolder: z
    .string()
    .regex(/^~?\//, { error: "The output folder must start with / or ~/, because Ray deletes a job's own folder." })
    .optional(),
});
export type TrainingWishes = Partial<z.input<typeof wishesSchema>>;

/** Read on the cluster by trainer/settings.py. The launcher fits what is left unset to the hardware that it finds. */
export const trainingSettingsSchema = wishesSchema.transform((wishes) => ({
  ...wishes,
  learningRate: wishes.learningRate ?? LEARNING_RATES[wishes.lora ? "lora" : "full"],
}));
export type TrainingSettings = z.infer<typeof trainingSettingsSchema>;

/** Fills in the defaults and drops unknown fields. Throws a GooseError that names every wrong setting. */
export function parseTrainingSettings(input: unknown): TrainingSettings {
  const result = trainingSettingsSchema.safeParse(input);
  if (!result.success) throw new GooseError(result.error.issues.map(({ message }) => message).join(" "));
  return result.data;
}
