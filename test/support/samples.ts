import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RecordedRequest } from "./model-server";

export const DOCUMENTS = join(__dirname, "..", "fixtures", "documents");
export const sampleText = (name: string) => readFileSync(join(DOCUMENTS, name), "utf8");

/** What a model should pick in a passage: the span's first and last words, and two pivots with their wrong phrases. */
export interface Script {
  from: string;
  to: string;
  pivots: Record<string, string[]>;
}

export const SCRIPTS = {
  proof: {
    from: "The square of an odd",
    to: "even as well",
    pivots: {
      "$p$ must be even, say $p = 2k$": [
        "$p$ is odd, say $p = 2k + 1$",
        "$p$ is odd, say $p = 2k - 1$",
        "$p$ is a multiple of four, say $p = 4k$",
        "$p$ is a multiple of eight, say $p = 8k$",
      ],
      "q^2 = 2k^2": ["q^2 = k^2", "q = k^2", "q^2 = 4k^2 + 2", "q^2 = 8k^2 + 2"],
    },
  },
  opinion: {
    from: "A party who accepts",
    to: "falls due",
    pivots: {
      "strict compliance will not be required": [
        "the lease has come to an end",
        "the lease has been renewed",
        "the rent itself has been forgiven for good",
        "the rent itself has been reduced for good",
      ],
      "giving reasonable notice": [
        "suing for the arrears",
        "suing for possession",
        "obtaining the tenant's consent",
        "obtaining the court's permission",
      ],
    },
  },
  search: {
    from: "if items[middle]",
    to: "high = middle",
    pivots: {
      "items[middle] < target": [
        "items[low] < target",
        "items[low] > target",
        "items[middle] <= target",
        "items[middle] >= target",
      ],
      "low = middle + 1": ["low = middle", "low = high", "low = middle + low", "low = middle + high"],
    },
  },
} satisfies Record<string, Script>;

export const promptOf = ({ body }: RecordedRequest): string => body.messages.at(-1)!.content;

/** The number that a prompt gives to the sentence or line with these words. */
function numberOf(prompt: string, words: string): number | undefined {
  const at = prompt.indexOf(words, prompt.indexOf("<passage>"));
  return at < 0 ? undefined : Number([...prompt.slice(0, at).matchAll(/^\s*\[(\d+)\] /gm)].at(-1)?.[1]);
}

export function balancedReply(prompt: string, script: Script): string {
  return JSON.stringify({
    span: `${numberOf(prompt, script.from)}-${numberOf(prompt, script.to)}`,
    pivots: Object.entries(script.pivots).map(([phrase, wrong]) => ({
      sentence: numberOf(prompt, phrase),
      phrase,
      wrong,
    })),
  });
}

const SPARE_WORDS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];

/** Plays a capable model on the passages that the scripts cover, and finds no reasoning in any other. */
export function scriptedAuthor(scripts: Script[] = Object.values(SCRIPTS)) {
  let round = 0;
  return (request: RecordedRequest): string => {
    const prompt = promptOf(request);
    const wanted = /Write (\d+) different wrong replacements.*: (.*)/.exec(prompt);
    if (wanted) {
      round++;
      const distractors = SPARE_WORDS.slice(0, Number(wanted[1])).map(
        (word) => `${word} idea ${round} for ${wanted[2]}`,
      );
      return JSON.stringify({ distractors });
    }
    const script = scripts.find(({ from }) => prompt.includes(from));
    return script ? balancedReply(prompt, script) : '{"span": "none", "pivots": []}';
  };
}

/** A judge's reply to a prompt, with an opinion on each option's text. */
export function judgeReply(prompt: string, opinionOf: (option: string) => string): string {
  const options = [...prompt.slice(prompt.indexOf("<options>")).matchAll(/^([A-Z])\. (.*)$/gm)];
  return JSON.stringify(
    Object.fromEntries(
      options.map(([, letter, text]) => [letter, { reason: "On a close reading.", opinion: opinionOf(text) }]),
    ),
  );
}

/** Makes a well-formed task of any passage, from what the request's schema offers. */
export function mechanicalAuthor({ body }: RecordedRequest): string {
  const { span, phrase } = (body.response_format as never)["json_schema"]["schema"]["properties"] as Record<
    string,
    { enum: string[] }
  >;
  if (span) return JSON.stringify({ span: span.enum[0], pivots: [] });
  const phrases = (truth: string) => SPARE_WORDS.slice(0, 4).map((word) => `${truth} (${word})`);
  return JSON.stringify(
    phrase ? { phrase: phrase.enum[0], wrong: phrases(phrase.enum[0]) } : { distractors: phrases("instead") },
  );
}

/** A book of distinct chapters, each of which is one passage that SCRIPTS.opinion covers. */
export const casebook = (chapters: number): string =>
  Array.from(
    { length: chapters },
    (_, n) => `# Chapter ${n}\n\nThis is case ${n}. ${sampleText("opinion.txt").trim()}`,
  ).join("\n\n");
