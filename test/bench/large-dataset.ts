import { appendFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { entryLine } from "../../src/core/dataset/journal-index";
import { shortHash } from "../../src/core/hash";
import type { Domain } from "../../src/core/task/domain";
import { type Draft, toTask } from "../../src/core/task/draft";
import { Random } from "../../src/core/task/random";
import type { Pivot, Task } from "../../src/core/task/row";
import { rigsFolder } from "../rigs/process";
import { GeneratedText, type Style } from "./generated-text";

/** Raise it with any change to the rows, so that no benchmark reads an outdated copy. */
const GENERATOR_VERSION = 2;
const FILES = { tasks: "tasks.goose.jsonl", drafts: "drafts.jsonl" };
const TASKS_PER_SECTION = 12;

/** Sources take these in turn. */
const KINDS: [Style, Domain][] = [
  ["prose", "science"],
  ["maths", "maths"],
  ["typeset", "law"],
  ["prose", "security"],
  ["code", "code"],
  ["prose", "general"],
  ["maths", "science"],
  ["typeset", "general"],
  ["prose", "law"],
  ["chinese", "science"],
];

/** Three phrases of each of two pivots. A phrase's number is as good as random, since all are made alike. */
const GRID = [0, 1, 2].flatMap((first) => [0, 1, 2].map((second) => [first, second]));

export interface GeneratedSource {
  path: string;
  text: string;
  drafts: Draft[];
}

/** Documents without end, each with a balanced draft for every passage. A seed always gives the same ones. */
export function* generatedSources(seed = 1): Generator<GeneratedSource> {
  const random = new Random(seed);
  const writer = new GeneratedText(random);
  for (let number = 0; ; number++) {
    const [style, domain] = KINDS[number % KINDS.length]!;
    const isCode = style === "code";
    const path = `library/shelf-${Math.floor(number / 100)}/${writer.word()}-${number}.${isCode ? "py" : "md"}`;
    const source: GeneratedSource = { path, text: "", drafts: [] };
    let section = "";
    for (let index = 0, count = 20 + random.below(240); index < count; index++) {
      if (index % TASKS_PER_SECTION === 0) {
        section = `${1 + index / TASKS_PER_SECTION} ${writer.word()} ${writer.word()}`;
        source.text += `# ${section}\n\n`;
      }
      const material = passageOf(writer, style);
      const start = source.text.length;
      source.text += `${material.passage}\n\n`;
      const hash = shortHash(material.passage);
      source.drafts.push({
        id: `${hash}${shortHash(hash)}`.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
        context: isCode ? "" : section,
        ...material,
        choices: random.sample(GRID),
        optionCount: GRID.length,
        domain,
        syntax: isCode ? "code" : "markdown",
        codeLanguage: isCode ? "python" : undefined,
        recipe: "balanced",
        model: "generated/no-model",
        seed: random.below(2 ** 30),
        verbatim: true,
        source: { path, section, line: 3 + 2 * index, start, end: start + material.passage.length, hash },
      });
    }
    yield source;
  }
}

function passageOf(writer: GeneratedText, style: Style): Pick<Draft, "passage" | "span" | "pivots"> {
  const isDense = style === "chinese";
  const lines = style === "code" ? 2 : 1;
  const opening = style === "code" ? `def ${writer.word()}_${writer.word()}(${writer.word()}):\n` : "";
  const before = opening + writer.sentences(style, 4 * lines, 7 * lines);
  const pivots: Pivot[] = [];
  let span = "";
  while (pivots.length < 2) {
    const [start, ending] = writer.sentence(style);
    const phrases = new Set<string>();
    while (phrases.size < 5) phrases.add(writer.phrase(style));
    const [text = "", ...wrong] = phrases;
    pivots.push({ at: span.length + start.length, text, wrong });
    span += start + text + (isDense ? "" : style === "code" ? ", " : " ") + ending;
  }
  return {
    passage: (before + span + writer.sentences(style, 2 * lines, 5 * lines)).trimEnd(),
    span: { start: before.length, end: before.length + span.trimEnd().length },
    pivots,
  };
}

export const acceptedTask = (draft: Draft): Task => ({
  ...toTask(draft),
  accepted: { by: "rule", at: "2026-01-01T00:00:00.000Z" },
});

/** Writes `count` sound, distinct tasks of about 5 kB, the same as drafts, and the documents that they were cut from. */
function writeFiles(folder: string, count: number): void {
  const append = (name: string, lines: string[]): void =>
    appendFileSync(join(folder, name), Buffer.concat(lines.map((line) => Buffer.from(`${line}\n`))));
  let left = count;
  for (const source of generatedSources()) {
    if (left <= 0) break;
    mkdirSync(dirname(join(folder, source.path)), { recursive: true });
    writeFileSync(join(folder, source.path), source.text);
    const drafts = source.drafts.slice(0, left);
    append(
      FILES.tasks,
      drafts.map((draft) => JSON.stringify(acceptedTask(draft))),
    );
    append(
      FILES.drafts,
      drafts.map((draft) => entryLine([draft.id, draft])),
    );
    left -= drafts.length;
  }
}

/** The paths of such files, which are made once and then shared. No benchmark may write to them. */
export function largeDataset(count: number): typeof FILES {
  const folder = join(rigsFolder, "bench", `v${GENERATOR_VERSION}-${count}`);
  if (!existsSync(folder)) {
    mkdirSync(dirname(folder), { recursive: true });
    const aside = mkdtempSync(`${folder}-unfinished-`);
    try {
      writeFiles(aside, count);
      if (!existsSync(folder)) renameSync(aside, folder);
    } finally {
      rmSync(aside, { recursive: true, force: true });
    }
  }
  return { tasks: join(folder, FILES.tasks), drafts: join(folder, FILES.drafts) };
}
