import { type Command, Help } from "commander";
import { buildProgram } from "../../src/cli/program";
import { code, literal, page, table } from "./markdown";

const help = new Help();
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
const meaning = (text: string): string => literal(capitalised(text));
const nameOf = (command: Command): string =>
  command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

/** Commander's own `help` command has no parent. */
const commandsUnder = (parent: Command): Command[] =>
  help
    .visibleCommands(parent)
    .filter((command) => command.parent)
    .flatMap((command) => [command, ...commandsUnder(command)]);

function termsOf(command: Command): string {
  const flags = help.visibleOptions(command).filter(({ long }) => !command.parent || long !== "--help");
  const rows = [
    ...help.visibleArguments(command).map((one) => [code(one.name()), meaning(help.argumentDescription(one))]),
    ...flags.map((flag) => {
      const isRequired = flag.mandatory && flag.defaultValue === undefined;
      return [code(flag.flags), meaning(help.optionDescription(flag)) + (isRequired ? " (required)" : "")];
    }),
  ];
  return rows.length ? table(["Argument or flag", "Meaning"], rows) : "";
}

export function commandLinePage(): string {
  const { stdin, stdout, stderr } = process;
  const shell = { stdin, stdout, stderr, env: {}, signal: new AbortController().signal, packageFolder: "." };
  const program = buildProgram(shell, () => undefined);
  const commands = commandsUnder(program);
  const link = (name: string): string => `[${code(name)}](#${name.replaceAll(" ", "-")})`;
  return page("Command-line reference", "src/cli", [
    "[Command line](../command-line.md) explains output, exit codes, JSON and variables.",
    table(
      ["Command", "Does"],
      commands.map((command) => [link(nameOf(command)), meaning(help.subcommandDescription(command))]),
    ),
    "## For every command",
    termsOf(program),
    ...commands.flatMap((command) => [
      `## ${nameOf(command)}`,
      code(help.commandUsage(command)),
      meaning(command.description()).replace(/\.?$/, "."),
      termsOf(command),
    ]),
  ]);
}
