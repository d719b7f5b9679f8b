import * as vscode from "vscode";
import * as z from "zod";
import { MAX_ROLLOUTS } from "../core/quality/rollouts";
import { DOMAINS } from "../core/task/domain";
import { optionCountSchema } from "../core/task/draft";
import { RECIPES } from "../core/task/row";
import { TRAINING_RECIPES } from "../core/training/settings";
import type { AuthoringSettings } from "../core/workflows/start-draft";
import { FixableError, openSetting } from "./errors";
import { advancedSettings } from "./runs/advanced-settings";

const text = z.string().trim();
const addressList = z.custom<string[]>(
  (list) => z.array(text.min(1)).safeParse(list).success,
  "it must be a list of addresses",
);

/** The manifest declares the same settings, and a test holds the two together. */
export const SETTINGS = {
  "server.url": text,
  "server.model": text,
  "server.moreUrls": addressList,
  "builtIn.model": text,
  localOnly: z.boolean(),
  recipe: z.enum(RECIPES),
  options: optionCountSchema,
  domain: z.enum(["detect", ...DOMAINS]),
  instructions: text,
  dataset: text.regex(/\.jsonl$/i, "the file's name must end in .jsonl"),
  concurrency: z.number().int().min(0).max(4096),
  "judge.url": text,
  "judge.model": text,
  "student.url": text,
  "student.model": text,
  "student.rollouts": z.number().int().min(2).max(MAX_ROLLOUTS),
  "student.maxTokens": z.number().int().min(1),
  "trainer.url": text,
  "trainer.baseModel": text,
  "trainer.steps": z.number().int().min(1),
  "trainer.recipe": z.enum(TRAINING_RECIPES),
  "trainer.lora": z.boolean(),
  "trainer.directAnswers": z.boolean(),
  "trainer.questions": text,
  "trainer.blend": text,
  "trainer.blendRatio": z.number().gt(0).lt(1),
  "trainer.entryPoint": text,
  "trainer.advanced": advancedSettings,
  "trainer.certificate": text,
  "trainer.uploadSize": z.number().int().min(1).max(100),
};
export type SettingName = keyof typeof SETTINGS;

export function setting<Name extends SettingName>(name: Name, scope?: vscode.Uri): z.infer<(typeof SETTINGS)[Name]> {
  const parsed = SETTINGS[name].safeParse(vscode.workspace.getConfiguration("goldenGoose", scope).get(name));
  if (parsed.success) return parsed.data as z.infer<(typeof SETTINGS)[Name]>;
  const cause = parsed.error.issues[0]?.message;
  throw new FixableError(`The setting goldenGoose.${name} is not valid: ${cause}.`, openSetting(name));
}

export async function saveUserSetting(name: SettingName, value: string | undefined): Promise<void> {
  await vscode.workspace.getConfiguration("goldenGoose").update(name, value, vscode.ConfigurationTarget.Global);
}

/** The further addresses go with the server that they stood beside, or text would still reach them. */
export async function saveServer(url: string): Promise<void> {
  if (url !== setting("server.url")) await saveUserSetting("server.moreUrls", undefined);
  await saveUserSetting("server.url", url);
}

export function authoringSettings(scope?: vscode.Uri): AuthoringSettings {
  const domain = setting("domain", scope);
  return {
    recipe: setting("recipe", scope),
    optionCount: setting("options", scope),
    domain: domain === "detect" ? undefined : domain,
    instructions: setting("instructions", scope),
  };
}
