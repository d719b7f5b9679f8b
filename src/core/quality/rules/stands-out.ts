import { measure, profilesOf } from "../../task/cues";
import type { Rule } from "../rule";

const LENGTH_RATIO = 1.3;
const LENGTH_CHARACTERS = 20;
/** In mean similarity to the other options. */
const CENTRALITY_MARGIN = 0.03;
/** In the share of its wording that the passage has too. */
const OVERLAP_MARGIN = 0.2;
/** Among fewer, any option differs from "all the others" in something. */
const MIN_OPTIONS_FOR_PATTERN = 4;

const FORMATS: Record<string, RegExp> = {
  "line breaks": /\S[ \t]*\n\s*\S/,
  "a formula": /\$|\\[([]/,
  "code formatting": /`/,
  emphasis: /\*\*|\\(?:emph|textbf)\b/,
  "a closing full stop": /[.。]\s*$/,
  "an opening capital": /^\s*\p{Lu}/u,
  "space at its edge": /^\s|\s$/,
  "curly quotes": /[‘’“”]/,
};

export const standsOut: Rule = {
  name: "stands-out",
  severity: "warning",
  *check({ task: { question, options }, right, key }) {
    if (right < 0 || options.length < 2) return;
    const profiles = profilesOf(question, options);
    const lengths = measure("length", profiles);
    const others = <T>(values: T[]): T[] => values.toSpliced(right, 1);
    const lead = (values: number[]): number => (values[right] ?? 0) - Math.max(...others(values));
    const farExceeds = (long: number, short: number): boolean =>
      long >= LENGTH_RATIO * short && long - short >= LENGTH_CHARACTERS;

    const ways: string[] = [];
    if (farExceeds(key.length, Math.max(...others(lengths)))) ways.push("it is much the longest");
    if (farExceeds(Math.min(...others(lengths)), key.length)) ways.push("it is much the shortest");
    if (lead(measure("overlap with passage", profiles)) >= OVERLAP_MARGIN)
      ways.push("it shares far more wording with the passage");
    if (options.length >= MIN_OPTIONS_FOR_PATTERN) {
      const perOption = options.length - 1;
      if (lead(measure("centrality", profiles)) / perOption >= CENTRALITY_MARGIN)
        ways.push("the others all read as variations of it");
      for (const [name, pattern] of Object.entries(FORMATS)) {
        const has = pattern.test(key);
        if (options.every((option, index) => index === right || pattern.test(option) !== has))
          ways.push(`it alone ${has ? "has" : "lacks"} ${name}`);
      }
    }
    if (ways.length > 0) yield { message: `The right answer stands out: ${ways.join("; ")}.`, options: [right] };
  },
};
