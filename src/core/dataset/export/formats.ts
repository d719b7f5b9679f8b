import { letterOf, type Task } from "../../task/row";
import { studentPrompt } from "../../task/student-prompt";
import type { Split } from "../splits";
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

const messages = (task: Task): object[] => [{ role: "user", content: wellFormed(studentPrompt(task)) }];

/** Replaces half an emoji, which Arrow and tokenisers refuse. */
const wellFormed = (text: string): string => text.toWellFormed();
