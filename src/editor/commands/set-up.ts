import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { originOf } from "../../core/models/address";
import { MODEL_ROLES, type Services } from "../services";
import { saveUserSetting, setting } from "../settings";

const ADDRESSES = {
  "server.url": {
    title: "Model server",
    prompt: "The address of an OpenAI-compatible server, such as vLLM, llama.cpp, Ollama, LM Studio or OpenAI.",
    placeHolder: "http://localhost:11434",
  },
  "trainer.url": {
    title: "Trainer",
    prompt: "The address of your Ray cluster's dashboard.",
    placeHolder: "http://127.0.0.1:8265",
  },
};
type AddressSetting = keyof typeof ADDRESSES;

function addressProblem(text: string): string | undefined {
  try {
    originOf(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function askAddress(name: AddressSetting): Promise<string | undefined> {
  const options = { ...ADDRESSES[name], value: setting(name), ignoreFocusOut: true, validateInput: addressProblem };
  const url = (await vscode.window.showInputBox(options))?.trim();
  if (url) await saveUserSetting(name, url);
  return url;
}

/** The address that is set, or else the one that the user now gives. */
export async function requireAddress(name: AddressSetting): Promise<string | undefined> {
  return setting(name) || askAddress(name);
}

export async function setUpServer(): Promise<void> {
  if (!(await askAddress("server.url"))) return;
  const model = await vscode.window.showInputBox({
    title: "Model",
    prompt: "The model's name. Leave it empty if the server has only one.",
    value: setting("server.model"),
    ignoreFocusOut: true,
  });
  if (model !== undefined) await saveUserSetting("server.model", model.trim());
}

async function askSecret(services: Services, kind: "server" | "trainer", noun: string, url?: string): Promise<void> {
  if (!url) return;
  const secret = await vscode.window.showInputBox({
    title: `${noun} for ${originOf(url)}`,
    prompt: "It is kept in the editor's secret storage and sent only to that address. Leave it empty to remove it.",
    password: true,
    ignoreFocusOut: true,
  });
  if (secret !== undefined) await services.saveSecret(kind, url, secret.trim());
}

export async function setApiKey(services: Services): Promise<void> {
  const urls = [...new Set(MODEL_ROLES.map((role) => setting(`${role}.url`)).filter(Boolean))];
  const url =
    urls.length > 1
      ? await vscode.window.showQuickPick(urls, { title: "The key for which server?" })
      : (urls[0] ?? (await askAddress("server.url")));
  await askSecret(services, "server", "API key", url);
}

export async function setTrainerToken(services: Services): Promise<void> {
  await askSecret(services, "trainer", "Token", await requireAddress("trainer.url"));
}
