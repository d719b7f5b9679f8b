import { commandLinePage } from "./command-line";
import { editorCommandsPage, settingsPage } from "./editor";
import { rowSchemaFile } from "./row-schema";

/** The text of each generated file, by its path from the project's root. */
export const references = (): Record<string, string> => ({
  "docs/reference/commands.md": editorCommandsPage(),
  "docs/reference/settings.md": settingsPage(),
  "docs/reference/flags.md": commandLinePage(),
  "docs/task.schema.json": rowSchemaFile(),
});
