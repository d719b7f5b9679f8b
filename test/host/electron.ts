import { rmSync } from "node:fs";
import { join } from "node:path";
import { runTests } from "@vscode/test-electron";
import { scratchFolder } from "../rigs/process";
import { prepareHostSuite } from "./workspace";

// The suite in desktop VS Code, which this downloads. test/editor/host.test.ts runs it in code-server.
async function main() {
  const scratch = scratchFolder("electron");
  try {
    const { extension, suite, workspace } = await prepareHostSuite(scratch);
    await runTests({
      extensionDevelopmentPath: extension,
      extensionTestsPath: suite,
      launchArgs: [
        workspace,
        "--disable-extensions",
        "--disable-telemetry",
        "--user-data-dir",
        join(scratch, "profile"),
      ],
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
