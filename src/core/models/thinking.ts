const OPENING_TAGS = ["<think>", "<thinking>"];
const OPENING = /^\s*<think(?:ing)?>/;
const CLOSING = /<\/think(?:ing)?>/g;
const TAGS = /<\/?think(?:ing)?>/g;

/** Parts an answer from the thinking before it. Some templates put the opening tag in the prompt, so it may be absent. */
export function splitThinking(content: string): { text: string; reasoning: string } {
  const ends = [...content.matchAll(CLOSING)].map((tag) => tag.index + tag[0].length);
  const opened = OPENING.test(content);
  if (ends.length === 0) return opened ? splitAt(content, content.length) : { text: content, reasoning: "" };
  // A tag inside a JSON answer is quoted from the passage, and must stay.
  if (isJsonObject(content)) return { text: content, reasoning: "" };
  return splitAt(content, ends.find((end) => isJsonObject(content.slice(end))) ?? ends.at(-1) ?? 0);
}

/** The answer within a reply that is still growing. What may become an opening tag is held back. */
export function answerSoFar(content: string): string {
  const start = content.trimStart();
  return OPENING_TAGS.some((tag) => tag.startsWith(start)) ? "" : splitThinking(content).text;
}

function splitAt(content: string, end: number): { text: string; reasoning: string } {
  return { text: content.slice(end).trimStart(), reasoning: content.slice(0, end).replace(TAGS, "").trim() };
}

function isJsonObject(text: string): boolean {
  const bare = text.trim().replace(/^```\w*\s*|```$/g, "");
  if (!bare.startsWith("{")) return false;
  try {
    JSON.parse(bare);
    return true;
  } catch {
    return false;
  }
}
