import { realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { messageOf } from "../errors";
import { pacer } from "../pace";
import type { DocumentFile } from "./document";
import { explainFailure, MAX_FILE_BYTES, MEGABYTE, readTextFile } from "./files";
import { collectMacros } from "./macros";
import { readText } from "./read";
import { blankComments } from "./readers/latex";
import { hideCode } from "./readers/tidy";

/** One file of a document, with the files whose text it pulls in, each at an offset of its clean text. */
export interface Part extends DocumentFile {
  path: string;
  inputs: { at: number; part: Part }[];
}

interface SourceFile {
  path: string;
  source: string;
  /** `isText` is false for a package, and for what the preamble pulls in. */
  inputs: { at: number; file: SourceFile; isText: boolean }[];
}

const MAX_INPUT_DEPTH = 20;
const MAX_INPUT_FILES = 2000;
const INPUT = new RegExp(
  [
    String.raw`\\(?:input|include|subfile)\s*\{(?<name>[^{}\n]+)\}`,
    String.raw`\\input[ \t]+(?<bare>[^\s{}\\]+)`,
    String.raw`\\(?:sub)?(?:import|inputfrom|includefrom)\*?\{(?<folder>[^{}\n]*)\}\{(?<imported>[^{}\n]+)\}`,
    String.raw`\\(?:usepackage|RequirePackage)(?:\[[^\]]{0,500}\])?\{(?<packages>[^{}]{1,500})\}`,
  ].join("|"),
  "g",
);
const TEX_FILE = /\.(?:tex|ltx|latex|sty|def|inc|txt)$/i;
/** Drawings and generated lists. */
const NOT_PROSE = /\.(?:tikz|pgf|pdf_tex|pdf_t|eps_tex|pstex_t|bbl|ind|toc)$/i;

/** Follows `\input` from a main file. The project is that file's folder, and nothing outside it is opened. */
class Project {
  readonly warnings: string[] = [];
  /** Real paths. A file is read once, however often it is named. */
  readonly seen = new Set<string>();
  private size = 0;

  private constructor(
    private readonly folder: string,
    private readonly realFolder: string,
    private readonly pause: () => Promise<void>,
  ) {}

  static async open(path: string, source: string, signal?: AbortSignal): Promise<[Project, SourceFile]> {
    const project = new Project(dirname(path), await realpath(dirname(path)), pacer(signal));
    project.seen.add(await realpath(path));
    return [project, await project.follow(path, source, 0)];
  }

  private async follow(path: string, source: string, depth: number): Promise<SourceFile> {
    const visible = hideCode(blankComments(source), "latex");
    const bodyStart = visible.indexOf("\\begin{document}");
    const body = visible.split("\\end{document}", 1)[0] ?? "";
    const inputs: SourceFile["inputs"] = [];
    for (const { index, groups = {} } of body.matchAll(INPUT)) {
      const { name, bare, folder = "", imported = "", packages } = groups;
      const names = packages?.split(",").map((each) => `${each.trim()}.sty`) ?? [
        name ?? bare ?? join(folder, imported),
      ];
      for (const written of names) {
        const file = await this.pullIn(written.trim().replaceAll('"', ""), path, depth + 1, Boolean(packages));
        if (file) inputs.push({ at: index, file, isText: index > bodyStart && !packages });
      }
    }
    return { path, source, inputs };
  }

  private async pullIn(name: string, from: string, depth: number, isPackage: boolean): Promise<SourceFile | undefined> {
    await this.pause();
    if (name.includes("#") || NOT_PROSE.test(name)) return undefined;
    const leaveOut = (reason: string): undefined => {
      // Most packages are installed with TeX, and are not missed.
      if (!isPackage) this.warnings.push(`\\input{${name}} is left out: ${reason}`);
    };
    const found = await this.locate(name, from);
    if (found === "outside") return leaveOut("it lies outside the main file's folder.");
    if (found === "missing") return leaveOut("there is no such LaTeX file.");
    if (this.seen.has(found.real)) return undefined;
    if (depth > MAX_INPUT_DEPTH) return leaveOut(`files nest more than ${MAX_INPUT_DEPTH} deep.`);
    if (this.seen.size >= MAX_INPUT_FILES || this.size > MAX_FILE_BYTES) {
      return leaveOut(`the project has more than ${MAX_INPUT_FILES} files or ${MAX_FILE_BYTES / MEGABYTE} MB.`);
    }
    this.seen.add(found.real);
    const source = await readTextFile(found.path).catch((error: unknown) =>
      found.size > 0 ? leaveOut(messageOf(explainFailure(found.path, error))) : undefined,
    );
    this.size += found.size;
    return source === undefined ? undefined : this.follow(found.path, source, depth);
  }

  /** TeX looks from the main file's folder. The import and subfiles packages look from the naming file's. */
  private async locate(
    name: string,
    from: string,
  ): Promise<{ path: string; real: string; size: number } | "outside" | "missing"> {
    let isOutside = false;
    for (const folder of [this.folder, dirname(from)]) {
      const file = TEX_FILE.test(name) ? name : `${name}.tex`;
      const path = isAbsolute(file) ? file : join(folder, file);
      const real = isWithin(resolve(this.folder), resolve(path)) ? await realpath(path).catch(() => undefined) : null;
      if (real === undefined) continue;
      if (real && isWithin(this.realFolder, real)) return { path, real, size: (await stat(real)).size };
      isOutside = true;
    }
    return isOutside ? "outside" : "missing";
  }
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The project's LaTeX in the order that TeX meets it, so that a later definition wins. */
function flatten({ source, inputs }: SourceFile): string {
  const text = blankComments(source);
  const parts = inputs.flatMap(({ at, file }, index) => [text.slice(inputs[index - 1]?.at ?? 0, at), flatten(file)]);
  return [...parts, text.slice(inputs.at(-1)?.at ?? 0)].join("\n");
}

export async function readLatexProject(path: string, source: string, signal?: AbortSignal): Promise<Part> {
  const [project, main] = await Project.open(path, source, signal);
  const macros = collectMacros(flatten(main));
  const pause = pacer(signal);
  const partOf = async (file: SourceFile, title?: string): Promise<Part> => {
    await pause();
    const document = readText(file.source, { reader: "latex" });
    Object.assign(document, title && { title }, Object.keys(macros).length > 0 && { macros });
    const inputs: Part["inputs"] = [];
    for (const { at, file: input } of file.inputs.filter(({ isText }) => isText)) {
      inputs.push({ at: document.fromSource({ start: at, end: at }).start, part: await partOf(input, document.title) });
    }
    return { path: file.path, source: file.source, document, inputs };
  };
  const part = await partOf(main);
  if (project.warnings.length > 0) part.document.warnings = [...new Set(project.warnings)];
  return part;
}

/** The real paths of the other files that a LaTeX file pulls in, at any depth. */
export async function filesPulledIn(path: string): Promise<string[]> {
  const [project] = await Project.open(path, await readTextFile(path));
  return [...project.seen].slice(1);
}
