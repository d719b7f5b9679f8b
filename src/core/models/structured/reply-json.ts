import { jsonrepair } from "jsonrepair";
import { restoreBackslashes } from "./backslashes";

/** Bounds the work spent on a reply that is prose full of braces. */
const MAX_UNCLOSED = 20;

/**
 * The last JSON object in a reply that has `key`, whatever prose, fence or thinking surrounds it.
 * `source` is the text that the reply is about, which tells LaTeX from escapes.
 */
export function findJsonObject(reply: string, key: string, source: string): unknown {
  let found: unknown;
  let [readTo, failures] = [0, 0];
  for (const { index } of reply.matchAll(/\{\s*["']?\w+["']?\s*:/g)) {
    // Code in an object's strings has braces of its own.
    if (index < readTo) continue;
    const text = balancedObject(reply, index);
    const value = text?.includes(key) ? parseLeniently(restoreBackslashes(text, source)) : undefined;
    if (typeof value === "object" && value !== null && key in value)
      [found, readTo] = [value, index + (text?.length ?? 0)];
    else if (text === undefined && ++failures > MAX_UNCLOSED) break;
  }
  return found;
}

/** The finished string values of `key` in a reply that may still be arriving. */
export function finishedStrings(partialReply: string, key: string, source: string): string[] {
  const pattern = new RegExp(String.raw`"${key}"\s*:\s*("(?:\\[^]|[^"\\])*")`, "g");
  return [...partialReply.matchAll(pattern)]
    .map(([, literal = ""]) => parseLeniently(restoreBackslashes(literal, source)))
    .filter((value) => typeof value === "string");
}

function balancedObject(text: string, start: number): string | undefined {
  let depth = 0;
  let inString = false;
  for (let position = start; position < text.length; position++) {
    const character = text[position];
    if (character === "\\") position++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return text.slice(start, position + 1);
  }
  return undefined;
}

function parseLeniently(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    try {
      return JSON.parse(jsonrepair(json));
    } catch {
      return undefined;
    }
  }
}
