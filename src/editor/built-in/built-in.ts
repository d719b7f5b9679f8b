import * as vscode from "vscode";
import { BuiltInModel, runtimeScript } from "../../core/models/built-in/built-in-model";
import { describeSize, downloadSize, type Offer, offersFor } from "../../core/models/built-in/catalogue";
import { obtainFirst } from "../../core/models/built-in/obtain";
import { type ModelFile, ModelStore } from "../../core/models/built-in/store";
import type { ChatModel } from "../../core/models/chat";
import { remoteMachine } from "../destinations";
import { blame, CHOOSE_BUILT_IN, FixableError, SET_UP_SERVER } from "../errors";
import type { ModelHealth } from "../model-health";
import { withCancellableProgress } from "../progress";
import { setting } from "../settings";

/** The model that runs inside the editor's own machine, and the questions before its download. */
export class BuiltIn implements vscode.Disposable {
  private loaded?: { path: string; model: BuiltInModel; watched: ChatModel };
  private obtaining?: Promise<ModelFile>;

  constructor(
    private readonly extensionPath: string,
    private readonly health: ModelHealth,
  ) {}

  get store(): ModelStore {
    return new ModelStore(process.env, setting("localOnly") ? "the setting Local Only" : undefined);
  }

  /** Throws when this copy of the extension has no native code. */
  assertRuntime(): string {
    return runtimeScript(this.extensionPath);
  }

  /** Undefined when it would have to be downloaded. */
  find(): Promise<ModelFile | undefined> {
    return this.store.find(setting("builtIn.model"));
  }

  async model(): Promise<ChatModel> {
    const script = this.assertRuntime();
    const file = (await this.find()) ?? (await this.download(offersFor(setting("builtIn.model"))));
    if (this.loaded?.path !== file.path) {
      this.dispose();
      const model = new BuiltInModel(script, () => Promise.resolve(file));
      const watched = this.health.watch(model, (error) => blame(error, "built-in"));
      this.loaded = { path: file.path, model, watched };
    }
    return this.loaded.watched;
  }

  /** Several requests may want the model at once, and the user is asked only once. */
  download(offers: readonly Offer[], isAgreed = false): Promise<ModelFile> {
    const { store } = this;
    store.assertMayDownload();
    return (this.obtaining ??= obtainFirst(offers, {
      agree: (offer, lastFailure) => (isAgreed && !lastFailure ? Promise.resolve() : agree(offer, lastFailure)),
      install: (offer) => install(store, offer),
    }).finally(() => (this.obtaining = undefined)));
  }

  dispose(): void {
    this.loaded?.model.unload();
  }
}

async function agree(offer: Offer, lastFailure?: string): Promise<void> {
  const size = describeSize(downloadSize(offer));
  const place = remoteMachine() ? "the remote machine that holds your files" : "this computer";
  const detail = `${offer.merit}. It is downloaded once. It runs on ${place}, so your text goes nowhere else.`;
  const answer = await vscode.window.showInformationMessage(
    lastFailure
      ? `Download ${offer.title} (${size}) instead?`
      : `Download the built-in model, ${offer.title} (${size})?`,
    { modal: true, detail: lastFailure ? `${lastFailure}\n\n${offer.title}: ${detail}` : detail },
    "Download",
    CHOOSE_BUILT_IN.label,
    SET_UP_SERVER.label,
  );
  if (answer === "Download") return;
  void [CHOOSE_BUILT_IN, SET_UP_SERVER].find(({ label }) => label === answer)?.run();
  throw new FixableError("No model is set up yet. Choose one and try again, or write the task by hand.", SET_UP_SERVER);
}

async function install(store: ModelStore, offer: Offer): Promise<ModelFile> {
  const controller = new AbortController();
  const file = await withCancellableProgress(`Downloading ${offer.title}`, controller, (report) =>
    store.install(offer, { signal: controller.signal, onProgress: report }),
  );
  if (file) return file;
  throw new FixableError("The download was cancelled. Next time it goes on from where it stopped.", CHOOSE_BUILT_IN);
}
