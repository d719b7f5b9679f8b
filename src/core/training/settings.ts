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

const NO_MODEL = "Name the base model: a model on Hugging Face, or a folder on the cluster.";

/** Read on the cluster by trainer/settings.py. The launcher fits what is left unset to the hardware that it finds. */
export const trainingSettingsSchema = z.object({
  baseModel: z.string({ error: NO_MODEL }).trim().min(1, { error: NO_MODEL }),
  /** Updates of the weights. Each rollout feeds two. */
  steps: wholeNumber("The number of steps", 1).default(100),
  /** Replies sampled for each task. GRPO learns by comparing them. */
  groupSize: wholeNumber("The group size", 2).optional(),
  tasksPerRollout: wholeNumber("The number of tasks per rollout", 1).optional(),
  maxCompletionTokens: wholeNumber("The longest reply, in tokens,", 1).optional(),
  learningRate: positive("The learning rate").default(2e-6),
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
export type TrainingSettings = z.infer<typeof trainingSettingsSchema>;

/** Fills in the defaults and drops unknown fields. Throws a GooseError that names every wrong setting. */
export function parseTrainingSettings(input: unknown): TrainingSettings {
  const result = trainingSettingsSchema.safeParse(input);
  if (!result.success) throw new GooseError(result.error.issues.map(({ message }) => message).join(" "));
  return result.data;
}
