import * as vscode from "vscode";
import { CATALOGUE, type Offer, offersThatFit } from "../../core/models/built-in/catalogue";
import { type ModelFile, resolveChoice } from "../../core/models/built-in/store";
import { runCommand, tell } from "../errors";
import type { Services } from "../services";
import { saveServer, saveUserSetting, setting } from "../settings";
import type { BuiltIn } from "./built-in";

interface Choice extends vscode.QuickPickItem {
  /** Gives the value for the setting, or nothing when the settings should stay. */
  take(): Promise<string | undefined>;
}

/** Picks a built-in model, downloads it if need be, and makes it the one that proposes tasks. */
export async function setUpBuiltIn(services: Services): Promise<void> {
  const builtIn = services.builtIn;
  builtIn.assertRuntime();
  const { store } = builtIn;
  const choices: Choice[] = [
    ...CATALOGUE.map((offer) => choiceOf(offer, builtIn)),
    {
      label: "$(file) Use a model file…",
      detail: "A chat model in the GGUF format that you already have",
      take: askFile,
    },
    ...CATALOGUE.filter((offer) => store.has(offer)).map((offer) => removalOf(offer, builtIn)),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: "Built-in model", ignoreFocusOut: true });
  const value = await choice?.take();
  if (value === undefined) return;
  await saveUserSetting("builtIn.model", value);
  const server = setting("server.url");
  if (server) await saveServer("");
  const replaced = server ? `, in place of the server at ${server}` : "";
  tell(
    `The built-in model is ready${replaced}. Select a passage to make a task.`,
    runCommand("Open a Sample", "goldenGoose.openSample"),
  );
}

function choiceOf(offer: Offer, builtIn: BuiltIn): Choice {
  const { store } = builtIn;
  const fitting = offersThatFit();
  const advice =
    offer === fitting[0] ? "recommended" : !fitting.includes(offer) && "needs more memory than this computer has";
  const obtain = (): Promise<ModelFile> => builtIn.download(CATALOGUE.slice(CATALOGUE.indexOf(offer)), true);
  return {
    label: offer.title,
    description: [store.describeState(offer), advice].filter(Boolean).join(", "),
    detail: offer.merit,
    take: async () => (store.has(offer) ? offer.id : (await obtain()).name),
  };
}

function removalOf(offer: Offer, builtIn: BuiltIn): Choice {
  return {
    label: `$(trash) Delete ${offer.title}`,
    async take() {
      builtIn.dispose();
      await builtIn.store.remove(offer);
      if (setting("builtIn.model") === offer.id) await saveUserSetting("builtIn.model", "");
      tell(`${offer.title} has been deleted.`);
      return undefined;
    },
  };
}

async function askFile(): Promise<string | undefined> {
  const [file] =
    (await vscode.window.showOpenDialog({ title: "Model file", filters: { "GGUF model": ["gguf"] } })) ?? [];
  if (file) await resolveChoice(file.fsPath);
  return file?.fsPath;
}
