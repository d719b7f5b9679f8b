import * as vscode from "vscode";
import { messageOf } from "../../core/errors";
import { originOf } from "../../core/models/address";
import { assertAllowed } from "../destinations";
import { FixableError, SET_UP_SERVER } from "../errors";
import { modelAddresses } from "../model-addresses";
import type { SecretKind } from "../secrets";
import type { Services } from "../services";
import { saveUserSetting, setting } from "../settings";

export const KEY_PROMPT = "It is kept in the editor's secret storage and sent only to that address.";

export function addressProblem(text: string): string | undefined {
  try {
    assertAllowed(originOf(text));
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** The address that is set, or else the one that the user now gives. */
export async function requireTrainerAddress(): Promise<string | undefined> {
  if (setting("trainer.url")) return setting("trainer.url");
  const typed = await vscode.window.showInputBox({
    title: "Trainer",
    prompt: "The address of your Ray cluster's dashboard.",
    placeHolder: "http://127.0.0.1:8265",
    ignoreFocusOut: true,
    validateInput: addressProblem,
  });
  if (typed) await saveUserSetting("trainer.url", typed.trim());
  return typed?.trim();
}

async function askSecret(services: Services, kind: SecretKind, noun: string, url?: string): Promise<void> {
  if (!url) return;
  const secret = await vscode.window.showInputBox({
    title: `${noun} for ${originOf(url)}`,
    prompt: `${KEY_PROMPT} Leave it empty to remove it.`,
    password: true,
    ignoreFocusOut: true,
  });
  if (secret !== undefined) await services.secrets.save(kind, url, secret.trim());
}

/** `target` is the address of a server that has asked for a key. */
export async function setApiKey(services: Services, target: unknown): Promise<void> {
  const urls = [...new Set(modelAddresses().map(({ url }) => url))];
  if (urls.length === 0) throw new FixableError("No model server is set, so there is no key to set.", SET_UP_SERVER);
  const url =
    urls.find((url) => url === target || urls.length === 1) ??
    (await vscode.window.showQuickPick(urls, { title: "The key for which server?" }));
  await askSecret(services, "server", "API key", url);
}

export async function setTrainerToken(services: Services): Promise<void> {
  await askSecret(services, "trainer", "Token", await requireTrainerAddress());
}
