import { join } from "node:path";
import { Option } from "commander";
import { Dataset } from "../../core/dataset/dataset";
import { ForeignFilesError } from "../../core/dataset/export/folder";
import { EXPORT_FORMATS, type ExportFormat } from "../../core/dataset/export/formats";
import { GooseError } from "../../core/errors";
import { describeExport, exportTo } from "../../core/workflows/export";
import { addSelectionFlags, type SelectionFlags } from "../selection-flags";
import { EXIT, type Register, say, type Shell } from "../shell";

interface Flags extends SelectionFlags {
  format: ExportFormat;
  out: string;
  overwrite?: boolean;
}

export const registerExport: Register = (program, shell, finish) => {
  const command = program
    .command("export")
    .description("write a dataset in a trainer's format, with a validation split, the reward function and a card")
    .argument("<dataset>", "the dataset file")
    .addOption(new Option("--format <name>", "the trainer's format").choices(EXPORT_FORMATS).makeOptionMandatory())
    .requiredOption("--out <folder>", "where to write; an earlier export there is replaced")
    .option("--overwrite", "replace files with an export's names, even if no export wrote them");
  addSelectionFlags(command).action(async (path: string, flags: Flags) =>
    finish(await exportDataset(path, flags, shell)),
  );
};

async function exportDataset(path: string, { out, ...flags }: Flags, shell: Shell): Promise<number> {
  const result = await exportTo(new Dataset(path), {
    ...flags,
    folder: out,
    trainerFolder: join(shell.packageFolder, "trainer"),
    signal: shell.signal,
    onProgress: (message) => say(shell.stderr, message),
  }).catch((error: unknown) => {
    if (!(error instanceof ForeignFilesError)) throw error;
    throw new GooseError(`${error.message} Choose another folder, or add --overwrite.`);
  });
  for (const line of describeExport(result)) say(shell.stdout, line);
  return EXIT.done;
}
