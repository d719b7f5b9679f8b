import { excerpt, plural } from "../../task/text";
import type { SplitUnit } from "../split-plan";
import { type Split, SPLITS } from "../split-record";
import { publicName } from "./anonymise";
import { type ExportFormat, FORMAT_NAMES } from "./formats";
import type { Profile, Tally } from "./profile";

/** How a later export knows that the files in a folder are its own. */
export const CARD_MARK = "<!-- Written by Golden Goose. The next export to this folder replaces this file. -->";
export const SOURCE_TEXT_NOTICE = "A passage with its answer is the source text itself";

const MOST_SOURCES = 200;
const MOST_VALUES = 20;

export interface CardFacts {
  datasetPath: string;
  format: ExportFormat;
  counts: Record<Split, number>;
  splitBy: SplitUnit;
  profile: Profile;
  /** The names of the rules that each task was checked against. */
  rules: string[];
  /** The names of the rules that found something in the set as a whole. Their messages may quote local paths. */
  setFindings: string[];
  /** Which tasks those rules saw, unless it was all of them. */
  auditSample?: string;
  /** Lines of the dataset, by the reason. */
  leftOut: Tally;
  errorsIncluded: boolean;
  secretCount: number;
}

const USAGE: Record<ExportFormat, string> = {
  "goose-reason":
    "`question` has one `[MASK]`, and `answer` is the letter of the entry of `options` that fills it, counting from A. Build a prompt that lists the options and asks for the letter in `\\boxed{}`, and grade the reply with `grade` in `reward.py`.",
  trl: "Give the rows to `GRPOTrainer` as `train_dataset`, with `trl_reward` from `reward.py` as `reward_funcs`.",
  verl: "Set `data.train_files` and `data.val_files` to the two files, and `reward.custom_reward_function.path` to `reward.py`. Raise `data.max_prompt_length` from its default of 512.",
  "nemo-gym":
    "The rows are for the `mcqa` resources server and `mcqa_simple_agent`. NeMo Gym grades them with its own verifier, so `reward.py` is for use elsewhere.",
};

/** A dataset card in the form that the Hugging Face Hub reads. It holds no folder's name and no account's. */
export function datasetCard(facts: CardFacts): string {
  const { counts, format, profile } = facts;
  const total = counts.train + counts.validation;
  const title = publicName(facts.datasetPath).replace(/(?:\.goose)?\.jsonl$/i, "");
  const edited = profile.notVerbatim ? ` Recorded as edited, and so not verbatim: ${number(profile.notVerbatim)}.` : "";
  const blocks = [
    frontMatter(counts),
    CARD_MARK,
    `# ${inert(title)}`,
    `${plural(total, "multiple-choice task")} for reinforcement learning with a verifiable reward, in the ${FORMAT_NAMES[format]} format. Each hides part of a passage and asks which option fills the gap. A blind guess scores ${((100 * profile.luckyGuesses) / total).toFixed(1)}%.`,
    `**${SOURCE_TEXT_NOTICE}.** Whoever has these files can read the passages word for word, so the sources' licences and confidentiality apply to them.${edited} The wrong options are false on purpose.`,
    "## Use",
    USAGE[format],
    "The reward is 1 when the reply's last `\\boxed{}` holds the right letter alone, and 0 otherwise.",
    "## Splits",
    table(
      ["Split", "File", "Tasks"],
      SPLITS.map((split) => [split, `\`${split}.jsonl\``, number(counts[split])]),
    ),
    counts.validation > 0
      ? `Validation is held out by ${facts.splitBy}. Passages that overlap are on the same side, and a task keeps its side in later exports.`
      : "Nothing is held out, so `validation.jsonl` is empty: the set is too small to split, or no split was asked for.",
    "## Sources and licences",
    `Licences: ${list(profile.licences)}.`,
    sourcesTable(profile),
    "## How the tasks were made",
    table(
      ["Fact", "Tasks"],
      [
        ["Domain", list(profile.domains)],
        ["Recipe", list(profile.recipes)],
        ["Model that proposed the task", list(profile.writers)],
        ["Accepted by", list(profile.acceptedBy)],
        ["Measured on the student", list(profile.students)],
      ],
    ),
    "## Checks",
    checks(facts),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function frontMatter(counts: CardFacts["counts"]): string {
  // `datasets` refuses a split that has no rows.
  const files = SPLITS.filter((split) => counts[split] > 0).flatMap((split) => [
    `      - split: ${split}`,
    `        path: ${split}.jsonl`,
  ]);
  const opening = ["task_categories:", "  - multiple-choice", "tags:", "  - rlvr", "  - golden-goose"];
  return ["---", ...opening, "configs:", "  - config_name: default", "    data_files:", ...files, "---"].join("\n");
}

function sourcesTable({ sources }: Profile): string {
  const largest = [...sources].sort(([, a], [, b]) => b.train + b.validation - a.train - a.validation);
  const some = (values: Set<string>): string => withRest([...values].slice(0, 3).map(inert), values.size);
  const rows = largest
    .slice(0, MOST_SOURCES)
    .map(([path, { train, validation, licences, credits }]) => [
      inert(publicName(path)) || "No source recorded",
      some(licences),
      some(credits),
      number(train),
      number(validation),
    ]);
  const rest = sources.size - rows.length;
  const ending = rest > 0 ? `\n\nNot listed: ${plural(rest, "smaller source")}.` : "";
  return table(["Source", "Licence", "Credit", "Train", "Validation"], rows) + ending;
}

function checks({ rules, setFindings, auditSample, leftOut, errorsIncluded, secretCount, profile }: CardFacts): string {
  const names = (items: string[]): string => [...new Set(items)].map((name) => `\`${name}\``).join(", ") || "none";
  return [
    `Each task was checked against these rules: ${names(rules)}. They check its form, not whether it is true.`,
    errorsIncluded ? "**Tasks with errors were included on request.**" : "No task here has an error.",
    `Left out: ${list(leftOut)}.`,
    `Warnings on the whole set${auditSample ? `, judged by ${auditSample}` : ""}: ${names(setFindings)}.`,
    `Warnings dismissed: ${list(profile.dismissed)}.`,
    ...(secretCount > 0 ? [`**The tasks hold ${plural(secretCount, "possible secret")}, not dismissed.**`] : []),
  ]
    .map((line) => `- ${line}`)
    .join("\n");
}

function list(tally: Tally): string {
  const commonest = [...tally].sort(([, a], [, b]) => b - a).slice(0, MOST_VALUES);
  const shown = commonest.map(([value, count]) => `${inert(value)} (${number(count)})`);
  return withRest(shown, tally.size) || "none";
}

const withRest = (shown: string[], total: number): string =>
  shown.join(", ") + (total > shown.length ? ` and ${number(total - shown.length)} more` : "");

const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

const number = (count: number): string => count.toLocaleString("en");

/** Text from rows is data: it must not become a link, an image, a tag or another cell. */
const inert = (text: string): string => excerpt(text, 300).replace(/[\\`*[\]<>|]/g, "\\$&");
