// Installs the development tools when they are missing. It is JavaScript because nothing can run TypeScript yet.
import { spawnSync } from "node:child_process";
import console from "node:console";
import { existsSync } from "node:fs";
import process from "node:process";

const { npm_config_global: isGlobal, npm_config_install_links: copies, npm_lifecycle_event: event } = process.env;
const isFromGit = "_PACOTE_NO_PREPARE_" in process.env;
// While npm itself is installing, its list of packages is not yet complete.
const isInstalled =
  event === "prepare"
    ? existsSync("node_modules/tsx")
    : spawnSync("npm ls --include=dev", { shell: true }).status === 0;

if (!isInstalled && isFromGit && isGlobal === "true" && copies !== "true") {
  console.error("Add --install-links to install globally from git. Without it, npm leaves a link to a deleted folder.");
  process.exitCode = 1;
} else if (!isInstalled) {
  const install =
    "npm ci --include=dev --global=false --prefix . --ignore-scripts --no-audit --no-fund --loglevel error";
  process.exitCode = spawnSync(install, { shell: true, stdio: "inherit" }).status ?? 1;
}
