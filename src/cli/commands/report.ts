import { writeFile } from "node:fs/promises";
import { Dataset } from "../../core/dataset/dataset";
import { codeOf, GooseError, messageOf } from "../../core/errors";
import { makeReport } from "../../core/workflows/report";
import { type Register, say } from "../shell";

export const registerReport: Register = (program, shell) => {
  program
    .command("report")
    .description("write a dataset's report as one HTML file")
    .argument("<dataset>", "the dataset file")
    .option("--out <file>", "where to write it (default: beside the dataset)")
    .action(async (path: string, { out = `${path.replace(/\.jsonl$/i, "")}.report.html` }: { out?: string }) => {
      if (!/\.html?$/i.test(out)) throw new GooseError(`The report's name must end in .html, which ${out} does not.`);
      const page = await makeReport(new Dataset(path), { signal: shell.signal });
      await writeFile(out, page).catch((error: unknown) => {
        const cause = codeOf(error) === "ENOENT" ? "its folder does not exist" : messageOf(error);
        throw new GooseError(`${out} cannot be written: ${cause}.`);
      });
      say(shell.stdout, out);
    });
};
