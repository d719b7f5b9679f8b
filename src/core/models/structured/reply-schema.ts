import * as z from "zod";

// Only the part of JSON Schema that every server honours: closed objects, strings, enums and counted arrays.
type Schema = Record<string, unknown>;

export const anyString: Schema = { type: "string" };

export const oneOfThese = (values: readonly string[]): Schema => ({ type: "string", enum: values });

export const listOf = (items: Schema, count: number, fewest = count): Schema => ({
  type: "array",
  items,
  minItems: fewest,
  maxItems: count,
});

export const objectOf = (properties: Record<string, Schema>): Schema => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** Unconstrained models write a numeric phrase as a number. */
export const phraseList = z.array(z.union([z.string(), z.number().transform(String)], "expected text"));
