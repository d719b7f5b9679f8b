import { letterOf, type Task } from "../../task/row";
import { studentPrompt } from "../../task/student-prompt";
import type { Split } from "../split-record";
import { withoutLocalPaths } from "./anonymise";

export const EXPORT_FORMATS = ["goose-reason", "trl", "verl", "nemo-gym"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const FORMAT_NAMES: Record<ExportFormat, string> = {
  "goose-reason": "GooseReason",
  trl: "TRL",
  verl: "verl",
  "nemo-gym": "NeMo Gym mcqa",
};

export interface Place {
  split: Split;
  /** Within the split, counted from 0. */
  index: number;
}

/**
 * Names each field that may leave, so that paths and whatever else a row holds stay behind. Every row of a format has
 * the same columns and no null, because loaders guess a column's type from the first rows.
 */
export function exportRow(format: ExportFormat, task: Task, { split, index }: Place): object {
  const id = wellFormed(task.id ?? `${split}-${index}`);
  const domain = task.domain ?? "general";
  const { answer } = task;
  switch (format) {
    case "goose-reason":
      return {
        question: wellFormed(task.question),
        options: task.options.map(wellFormed),
        answer,
        id,
        domain,
        licence: wellFormed(withoutLocalPaths(task.source?.licence ?? "")),
        credit: wellFormed(withoutLocalPaths(task.source?.credit ?? "")),
      };
    case "trl":
      return { id, prompt: messages(task), answer };
    case "verl":
      return {
        data_source: "golden-goose",
        prompt: messages(task),
        ability: domain,
        reward_model: { style: "rule", ground_truth: answer },
        extra_info: { split, index, id, choices: task.options.length },
      };
    case "nemo-gym":
      return {
        responses_create_params: { input: messages(task) },
        options: task.options.map((option, position) => ({ [letterOf(position)]: wellFormed(option) })),
        expected_answer: answer,
        grading_mode: "strict_single_letter_boxed",
        uuid: id,
        metadata: { domain },
        agent_ref: { type: "responses_api_agents", name: "mcqa_simple_agent" },
      };
  }
}

const UNPLACED: Place = { split: "train", index: 0 };
const placeText = ({ split, index }: Place): string => `"extra_info":{"split":"${split}","index":${index}`;
/** Its quotes are not escaped, so no text in a row can be mistaken for it. */
const UNPLACED_BYTES = Buffer.from(placeText(UNPLACED));

/** The row for a task that has an id, and no side yet. */
export const unplacedRow = (format: ExportFormat, task: Task): object => exportRow(format, task, UNPLACED);

/** The pieces of that row's line, once its place is known. Only verl's rows hold theirs. */
export function placedLine(format: ExportFormat, line: Buffer, place: Place): (Buffer | string)[] {
  if (format !== "verl") return [line];
  const at = line.lastIndexOf(UNPLACED_BYTES);
  return [line.subarray(0, at), placeText(place), line.subarray(at + UNPLACED_BYTES.length)];
}

const messages = (task: Task): object[] => [{ role: "user", content: wellFormed(studentPrompt(task)) }];

/** Replaces half an emoji, which Arrow and tokenisers refuse. */
const wellFormed = (text: string): string => text.toWellFormed();
