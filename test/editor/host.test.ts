import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { prepareHostSuite } from "../host/workspace";
import { startEditor } from "../rigs/editor";
import { temporaryFolder } from "../support/files";

test("the extension-host suite passes in code-server", { timeout: 300_000 }, async () => {
  const { extension, suite, workspace, result } = await prepareHostSuite(temporaryFolder());
  const editor = await startEditor({ install: false });
  onTestFinished(() => editor.stop());

  let exit: (code: number) => void;
  const exited = new Promise<number>((resolve) => (exit = resolve));
  await editor.page.exposeFunction("codeAutomationExit", (code: number) => exit(code));
  await editor.page.exposeFunction("codeAutomationLog", () => undefined);
  const remote = (path: string) => `vscode-remote://${editor.authority}${path}`;
  const payload = [
    ["extensionDevelopmentPath", remote(extension)],
    ["extensionTestsPath", remote(suite)],
  ];
  await editor.open({ workspace, payload: JSON.stringify(payload) });

  const code = await exited;
  const { ran, failures } = JSON.parse(readFileSync(result, "utf8"));
  expect(failures).toEqual([]);
  expect(ran).toBeGreaterThan(0);
  expect(code).toBe(0);
});
