import * as vscode from "vscode";
import { parsePages } from "../../core/documents/left-out";
import type { NamedColumns } from "../../core/documents/records/columns";
import { messageOf } from "../../core/errors";

export interface BatchChoices {
  /** How many more tasks are wanted. */
  target?: number;
  skipPages?: string;
  skipSections?: string[];
  columns?: NamedColumns;
  distil: boolean;
  judge: boolean;
  dropEasy: boolean;
}

interface Choice extends vscode.QuickPickItem {
  change?: () => Promise<Partial<BatchChoices> | undefined>;
}

async function askText<T>(
  title: string,
  value: string,
  placeHolder: string,
  parse: (text: string) => T,
): Promise<T | undefined> {
  const validateInput = (text: string): string | undefined => {
    try {
      parse(text.trim());
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  const text = await vscode.window.showInputBox({ title, value, placeHolder, validateInput, ignoreFocusOut: true });
  return text === undefined ? undefined : parse(text.trim());
}

const listOf = (text: string): string[] =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

function parseTarget(text: string): Pick<BatchChoices, "target"> {
  if (!/^(?:[1-9]\d*)?$/.test(text)) throw new Error("Give a whole number, or leave it empty for all passages.");
  return { target: text ? Number(text) : undefined };
}

function parseColumns(text: string): Pick<BatchChoices, "columns"> {
  const [first, second, ...rest] = listOf(text);
  if (rest.length > 0) throw new Error("Name one text column, or the question's and the solution's.");
  return { columns: second ? { question: first, solution: second } : { text: first } };
}

/** One turn of the menu before a batch: "start", a change to the choices, or undefined to back out. */
export async function askBatchChoice(
  choices: BatchChoices,
  { estimate, hasRecords }: { estimate: string; hasRecords: boolean },
): Promise<"start" | Partial<BatchChoices> | undefined> {
  const [target, pages, sections] = [
    String(choices.target ?? ""),
    choices.skipPages ?? "",
    choices.skipSections?.join(", ") ?? "",
  ];
  const columns = Object.values(choices.columns ?? {})
    .filter(Boolean)
    .join(", ");
  const toggle = (field: "distil" | "judge" | "dropEasy", label: string): Choice => ({
    label,
    description: choices[field] ? "yes" : "no",
    change: () => Promise.resolve({ [field]: !choices[field] }),
  });
  const columnChoice: Choice = {
    label: "Columns",
    description: columns || "detected",
    change: () =>
      askText("The text column, or the question's and the solution's", columns, "problem, solution", parseColumns),
  };
  const menu: Choice[] = [
    { label: "$(play) Start", detail: estimate },
    {
      label: "How many tasks",
      description: target || "one for each passage",
      change: () => askText("How many tasks", target, "Spread over all the text", parseTarget),
    },
    {
      label: "Leave out pages",
      description: pages || "none",
      change: () => askText("Leave out pages", pages, "1-12, 300-", (text) => (parsePages(text), { skipPages: text })),
    },
    {
      label: "Leave out sections",
      description: sections || "none",
      change: () =>
        askText("Leave out sections with these words in a heading", sections, "Exercises, Syllabus", (text) => ({
          skipSections: listOf(text),
        })),
    },
    ...(hasRecords ? [columnChoice] : []),
    toggle("distil", "Have the model tidy noisy pages first"),
    toggle("judge", "Have each draft judged"),
    toggle("dropEasy", "Drop drafts that the student always solves"),
  ];
  const picked = await vscode.window.showQuickPick(menu, { title: "Make tasks", ignoreFocusOut: true });
  return picked && (picked.change ? ((await picked.change()) ?? {}) : "start");
}
