import { hash } from "node:crypto";
import { contentOf } from "./task/question";
import type { Task } from "./task/row";
import { studentPrompt } from "./task/student-prompt";

/** 64 bits of SHA-256: short enough to hold for a million tasks, long enough that they do not collide. */
export const shortHash = (text: string): string => hash("sha256", text).slice(0, 16);

/** 52 bits of it, which a number holds exactly. Splits record these, so the method must never change. */
export function numberHash(data: string | Uint16Array): number {
  const digest = hash("sha256", data, "binary");
  let number = 0;
  for (let at = 0; at < 6; at++) number = 256 * number + digest.charCodeAt(at);
  return 16 * number + (digest.charCodeAt(6) >> 4);
}

/** Changes with anything that the student sees, and with the answer. */
export const promptHash = (task: Task): string => shortHash(studentPrompt(task) + task.answer);

/** Tells a row from its twins, which have other distractors or another id. */
export const rowHash = ({ id, question, options, answer }: Task): string =>
  shortHash(JSON.stringify([id, question, options, answer]));

/** A row made elsewhere is known by its content, which stays the same wherever in the file it stands. */
export const contentId = (task: Task): string => shortHash(contentOf(task));
