import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium, type Page } from "playwright-core";
import { name, version } from "../../package.json";
import { freePort, rigsFolder, scratchFolder, startProcess, waitFor } from "./process";

export const REPOSITORY = resolve(__dirname, "..", "..");
const BIN = join(rigsFolder, "editor", "bin");
const VSIX = join(REPOSITORY, `${name}-${version}.vsix`);
const INSTALLED = join(REPOSITORY, ".vscode-test", "installed");

const QUIET_EDITOR = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.wordWrap": "on",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
};

export interface Editor {
  page: Page;
  /** Host and port. */
  authority: string;
  /** Replaces the settings. An open window follows at once, but for those that only a user's own file may hold. */
  configure(settings: object): void;
  open(query: Record<string, string>): Promise<void>;
  /** Where the editor keeps its logs and state. */
  home: string;
  stop(): Promise<void>;
}

function environmentIn(home: string): NodeJS.ProcessEnv {
  return {
    HOME: home,
    XDG_CACHE_HOME: home,
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    GOLDEN_GOOSE_MODELS: undefined,
    EXTENSIONS_GALLERY: "{}",
    PATH: BIN + delimiter + process.env.PATH,
  };
}

const profileIn = (home: string) => [
  "--user-data-dir",
  join(home, "data"),
  "--extensions-dir",
  join(home, "extensions"),
];

/** The folder of extensions as the editor leaves it after installing the VSIX. That is slow, so it is done once a build. */
function installedExtensions(): string {
  const finished = join(INSTALLED, String(statSync(VSIX).mtimeMs));
  if (existsSync(finished)) return finished;
  rmSync(INSTALLED, { recursive: true, force: true });
  mkdirSync(INSTALLED, { recursive: true });
  execFileSync(join(BIN, "code-server"), [...profileIn(INSTALLED), "--install-extension", VSIX], {
    env: { ...process.env, ...environmentIn(INSTALLED) },
    stdio: "pipe",
  });
  renameSync(join(INSTALLED, "extensions"), finished);
  return finished;
}

/** code-server in an empty profile, with the packaged extension unless told otherwise, and a browser on it. */
export async function startEditor(options: { settings?: object; install?: boolean } = {}): Promise<Editor> {
  const home = scratchFolder("editor");
  const configure = (settings: object) => {
    for (const scope of ["User", "Machine"]) {
      mkdirSync(join(home, "data", scope), { recursive: true });
      writeFileSync(join(home, "data", scope, "settings.json"), JSON.stringify({ ...QUIET_EDITOR, ...settings }));
    }
  };
  configure(options.settings ?? {});
  if (options.install ?? true) cpSync(installedExtensions(), join(home, "extensions"), { recursive: true });

  const authority = `127.0.0.1:${await freePort()}`;
  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const server = startProcess(
    join(BIN, "code-server"),
    [...profileIn(home), ...flags, "--auth", "none", "--bind-addr", authority, "--ignore-last-opened"],
    { env: environmentIn(home), cwd: home },
  );
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  page.setDefaultTimeout(30_000);
  page.on("dialog", (dialog) => void dialog.accept());
  await waitFor("code-server", async () => (await fetch(`http://${authority}/healthz`)).ok, 60_000);

  return {
    page,
    authority,
    home,
    configure,
    async open(query) {
      await page.goto(`http://${authority}/?${new URLSearchParams(query)}`);
      // Extensions load a moment after the page.
      await page.locator('.activitybar [aria-label^="Golden Goose"]').first().waitFor();
    },
    async stop() {
      await browser.close();
      await server.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
