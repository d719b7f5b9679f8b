import * as z from "zod";
import { plural, wholePercent } from "../task/text";
import { RUN_STATES, type RunReport } from "./run-report";
import { type TrainingSettings, trainingSettingsSchema } from "./settings";

const companionSchema = z.object({ name: z.string(), count: z.number() });

/** The record of one send. The ids of its tasks are in a file of their own. */
export const receiptSchema = z.looseObject({
  trainer: z.string(),
  sentAt: z.string(),
  package: z.string(),
  settings: trainingSettingsSchema,
  /** Training and validation together. */
  taskCount: z.number(),
  validationCount: z.number().default(0),
  chance: z.number().optional(),
  blend: companionSchema.optional(),
  questions: companionSchema.optional(),
  entryPoint: z.string().optional(),
  /** False until the sender has heard that the job started. A new send of the same job then takes its place. */
  confirmed: z.boolean().default(true),
  /** As last seen. Ray forgets its jobs when it restarts. */
  status: z.object({ state: z.enum(RUN_STATES), message: z.string().optional() }).optional(),
});
export type RunReceipt = z.infer<typeof receiptSchema>;

export function describeRecipe(settings: TrainingSettings, entryPoint?: string): string {
  const { recipe, steps, baseModel, nodes, gpusPerNode } = settings;
  if (recipe === "custom") return `your own program, ${entryPoint}, on ${baseModel}`;
  return [
    `${plural(steps, "step")} of GRPO on ${baseModel}`,
    recipe === "verl" ? `with verl on ${plural(nodes, "node")} of ${plural(gpusPerNode, "GPU")}` : "with TRL",
    ...(settings.lora ? ["as a LoRA adapter"] : []),
    ...(settings.directAnswers ? ["answering directly"] : []),
  ].join(", ");
}

export function describeReceipt(receipt: RunReceipt): RunReport["receipt"] {
  const { settings, taskCount, validationCount, blend, questions } = receipt;
  const tuning = {
    "learning rate": settings.learningRate.toExponential(),
    KL: settings.klCoefficient,
    temperature: settings.temperature,
    seed: settings.seed,
    "group size": settings.groupSize,
    "tasks per rollout": settings.tasksPerRollout,
    "longest reply": settings.maxCompletionTokens,
  };
  const facts = {
    Trainer: receipt.trainer,
    Job: describeRecipe(settings, receipt.entryPoint),
    Tasks: `${(taskCount - validationCount).toLocaleString("en")} for training, ${validationCount.toLocaleString("en")} held out`,
    Blend:
      blend && `${plural(blend.count, "row")} of ${blend.name}, for ${wholePercent(settings.blendRatio)} of the draws`,
    Questions: questions && `${questions.count.toLocaleString("en")} from ${questions.name}`,
    Settings: Object.entries(tuning)
      .flatMap(([name, value]) => (value === undefined ? [] : `${name} ${value}`))
      .join(", "),
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? { label, value } : []));
}
