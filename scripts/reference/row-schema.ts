import * as z from "zod";
import { FORMAT_VERSION, taskSchema } from "../../src/core/task/row";

export function rowSchemaFile(): string {
  const { $schema, ...row } = z.toJSONSchema(taskSchema, {
    io: "input",
    override: ({ jsonSchema }) => {
      // Zod puts this bound on every integer. It is JavaScript's, and no part of the format.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  const about = {
    $comment: "Written by `npm run docs` from src/core/task/row.ts. Make changes there.",
    title: `A Golden Goose task, version ${FORMAT_VERSION}`,
    description:
      "One line of a dataset; dataset.md explains the fields. Unknown fields are allowed. Golden Goose also reads a row " +
      "whose optional fields have other forms than these, and keeps those fields without using them.",
  };
  return `${JSON.stringify({ $schema, ...about, ...row }, null, 2)}\n`;
}
