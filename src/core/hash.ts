import { hash } from "node:crypto";
import { contentOf } from "./task/question";
import type { Task } from "./task/row";
import { studentPrompt } from "./task/student-prompt";

/** 64 bits of SHA-256: short enough to hold for a million tasks, long enough that they do not collide. */
export const shortHash = (text: string): string => hash("sha256", text).slice(0, 16);

/** Equal for two rows that are the same task. */
export const contentHash = (task: Task): string => shortHash(contentOf(task));

/** Changes with anything that the student sees, and with the answer. */
export const promptHash = (task: Task): string => shortHash(studentPrompt(task) + task.answer);

/** Tells a row from its twins, which have other distractors or another id. */
export const rowHash = ({ id, question, options, answer }: Task): string =>
  shortHash(JSON.stringify([id, question, options, answer]));
