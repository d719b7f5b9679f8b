import * as vscode from "vscode";
import { withoutLinks } from "../errors";

export const BACK = Symbol("back");
export const SKIPPED = Symbol("skipped");

/** Undefined when the user cancels. */
type Answer<T> = Promise<T | typeof BACK | undefined>;

interface Frame {
  title: string;
  canGoBack: boolean;
}

/** Shows one step of a guided command, which stays open while the user fetches a key or starts a server. */
function present<T>(
  input: vscode.QuickInput & Pick<vscode.InputBox, "buttons" | "onDidTriggerButton">,
  { title, canGoBack }: Frame,
  listen: (answer: (value: T) => void, fail: (error: unknown) => void) => void,
): Answer<T> {
  input.title = `Set Up Model Server: ${title}`;
  input.ignoreFocusOut = true;
  input.buttons = canGoBack ? [vscode.QuickInputButtons.Back] : [];
  return new Promise<T | typeof BACK | undefined>((resolve, reject) => {
    input.onDidTriggerButton(() => resolve(BACK));
    input.onDidHide(() => resolve(undefined));
    listen(resolve, reject);
    input.show();
  }).finally(() => input.dispose());
}

export function pickStep<Item extends vscode.QuickPickItem>(
  options: Frame & { placeholder: string; items: readonly Item[]; active?: Item },
): Answer<Item> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.placeholder = options.placeholder;
  picker.items = options.items;
  if (options.active) picker.activeItems = [options.active];
  return present<Item>(picker, options, (answer) =>
    picker.onDidAccept(() => picker.selectedItems[0] && answer(picker.selectedItems[0])),
  );
}

interface TextStep extends Frame {
  prompt: string;
  value?: string;
  password?: boolean;
  /** What went wrong with the last answer. The same may be given again, once its cause is mended. */
  fault?: string;
  problemWith(text: string): string | undefined;
}

export function textStep(options: TextStep): Answer<string> {
  const box = vscode.window.createInputBox();
  const severity = vscode.InputBoxValidationSeverity.Warning;
  box.prompt = options.prompt;
  box.value = options.value ?? "";
  box.password = options.password ?? false;
  box.validationMessage = options.fault && { message: withoutLinks(options.fault), severity };
  box.onDidChangeValue(() => (box.validationMessage = undefined));
  return present<string>(box, options, (answer) =>
    box.onDidAccept(() => {
      const problem = options.problemWith(box.value.trim());
      if (problem) box.validationMessage = withoutLinks(problem);
      else answer(box.value.trim());
    }),
  );
}

/** Shows that `work` is going on, and aborts it when the user leaves the step. `skip` labels a way past it. */
export function busyStep<T>(
  options: Frame & { doing: string; skip?: string },
  work: (signal: AbortSignal, report: (doing: string) => void) => Promise<T>,
): Answer<T | typeof SKIPPED> {
  const picker = vscode.window.createQuickPick();
  const controller = new AbortController();
  const report = (doing: string): void => void (controller.signal.aborted || (picker.placeholder = `${doing}…`));
  report(options.doing);
  picker.busy = true;
  picker.items = options.skip ? [{ label: options.skip }] : [];
  return present<T | typeof SKIPPED>(picker, options, (answer, fail) => {
    picker.onDidAccept(() => picker.selectedItems[0] && answer(SKIPPED));
    work(controller.signal, report).then(answer, fail);
  }).finally(() => controller.abort());
}
