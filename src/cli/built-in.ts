import { GooseError } from "../core/errors";
import { BuiltInModel, runtimeScript } from "../core/models/built-in/built-in-model";
import { describeSize, downloadSize, type Offer, offersFor, offersThatFit } from "../core/models/built-in/catalogue";
import { obtainFirst } from "../core/models/built-in/obtain";
import { type ModelFile, ModelStore } from "../core/models/built-in/store";
import type { ChatModel } from "../core/models/chat";
import { confirm } from "./confirm";
import type { GuardedFlags } from "./destinations";
import { say, type Shell } from "./shell";

/** The one named, or the best that has been downloaded, or else the best that can be. */
export function builtInModel(choice: string | undefined, flags: GuardedFlags, shell: Shell): ChatModel {
  return new BuiltInModel(runtimeScript(shell.packageFolder), async (signal) => {
    const file =
      (await new ModelStore(shell.env).find(choice)) ?? (await downloadBuiltIn(choice, flags, { ...shell, signal }));
    const advice = choice || file.name === offersThatFit()[0]?.id ? "" : " `golden-goose models` lists stronger ones.";
    say(shell.stderr, `Using the built-in model ${file.name}, on this machine.${advice}`);
    return file;
  });
}

/** With no terminal to ask in, it says the size and goes ahead. */
export async function downloadBuiltIn(
  choice: string | undefined,
  flags: GuardedFlags,
  shell: Shell,
): Promise<ModelFile> {
  const store = new ModelStore(shell.env, flags.localOnlyRule);
  store.assertMayDownload();
  return obtainFirst(offersFor(choice), {
    async agree(offer, lastFailure) {
      if (lastFailure) say(shell.stderr, `warning: ${lastFailure}`);
      say(
        shell.stderr,
        `The built-in model ${offer.title} is one download of ${describeSize(downloadSize(offer))}. ${offer.merit}.`,
      );
      if (shell.stdin.isTTY && !(await confirm(shell, `Download it to ${store.folder}?`, "yes"))) {
        throw new GooseError("Nothing was downloaded. Name a model server with --server, or a GGUF file with --model.");
      }
    },
    install: (offer) => install(store, offer, shell),
  });
}

async function install(store: ModelStore, offer: Offer, { stderr, signal }: Shell): Promise<ModelFile> {
  let shown = -1;
  function onProgress(message: string, share: number): void {
    const step = Math.floor(20 * share);
    if (step !== shown || share === 1) say(stderr, `  ${message}`);
    shown = step;
  }
  return store.install(offer, { signal, onProgress });
}
