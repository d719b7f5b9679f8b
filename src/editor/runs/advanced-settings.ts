import * as z from "zod";

const number = z.number();

/** Only the names and types. The core checks the values, and says what is wrong with them. */
const advancedSchema = z
  .strictObject({
    groupSize: number,
    tasksPerRollout: number,
    maxCompletionTokens: number,
    learningRate: number,
    klCoefficient: number,
    temperature: number,
    seed: number,
    gpusPerNode: number,
    nodes: number,
    outputFolder: z.string(),
    evaluationLimit: number,
    validationShare: number,
    student: z.string(),
    includeEasy: z.boolean(),
    includeErrors: z.boolean(),
  })
  .partial();

export const advancedSettings = z.custom<z.infer<typeof advancedSchema>>(
  (value) => advancedSchema.safeParse(value).success,
  "it has an unknown name, or a value of the wrong type",
);
