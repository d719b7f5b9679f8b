import * as vscode from "vscode";
import { GooseError } from "../../core/errors";
import { originOf } from "../../core/models/address";
import { ModelError } from "../../core/models/chat";
import type { ServerSettings } from "../../core/models/server";
import { type Survey, surveyServer } from "../../core/models/survey";
import { type Check, examineServer } from "../../core/workflows/doctor";
import { TRIAL_PASSAGE } from "../../core/workflows/trial";
import { assertAllowed, remoteMachine } from "../destinations";
import { tell } from "../errors";
import type { Services } from "../services";
import { saveServer, saveUserSetting, setting } from "../settings";
import { addressProblem, KEY_PROMPT } from "./credentials";
import { BUILT_IN, SERVER_KINDS, type ServerKind } from "./set-up-kinds";
import { BACK, busyStep, pickStep, SKIPPED, textStep } from "./set-up-prompts";

/** Does its part, and returns the next one. Undefined ends the command. */
type Step = () => Promise<Step | undefined>;

/** `from` is the step that a fault points to, for mending the server that is set. */
export async function setUpServer(services: Services, from: unknown): Promise<void> {
  let step: Step | undefined = new ServerSetUp(services).start(from);
  while (step) step = await step();
}

/** Nothing is stored before the last step, so that cancelling changes nothing. */
class ServerSetUp {
  private kind?: ServerKind;
  private url = setting("server.url");
  private model = setting("server.model");
  /** By origin, so that a key does not follow a change of address. */
  private readonly typedKeys = new Map<string, string>();
  private served: string[] = [];

  constructor(private readonly services: Services) {}

  start(from: unknown): Step {
    if (this.url && from === "address") return this.askAddress(this.services.health.fault?.message);
    return from === "model" && !addressProblem(this.url) ? this.connect : this.askKind;
  }

  private readonly askKind: Step = async () => {
    const kind = await pickStep({
      title: "Kind",
      canGoBack: false,
      placeholder: "What runs the model?",
      items: SERVER_KINDS,
      active: this.kind,
    });
    if (!kind || kind === BACK) return undefined;
    if (kind === BUILT_IN) return void (await vscode.commands.executeCommand("goldenGoose.setUpBuiltIn"));
    this.kind = kind;
    this.url = kind.address ?? setting("server.url");
    return this.askAddress();
  };

  private askAddress(fault?: string): Step {
    return async () => {
      const machine = remoteMachine();
      const prompt = [
        this.kind?.advice ?? "The server's address, such as http://localhost:8000/v1.",
        machine && `In this window, localhost is the remote machine, ${machine}.`,
      ];
      const url = await textStep({
        title: "Address",
        canGoBack: true,
        prompt: prompt.filter(Boolean).join(" "),
        value: this.url,
        fault,
        problemWith: addressProblem,
      });
      if (url === BACK) return this.askKind;
      if (url === undefined) return undefined;
      this.url = url;
      return this.connect;
    };
  }

  private readonly connect: Step = async () => {
    const settings = { ...(await this.settings()), model: undefined };
    const frame = { title: "Connecting", canGoBack: true, doing: `Asking ${originOf(this.url)} for its models` };
    const found = await busyStep<Survey | ModelError>(frame, (signal) =>
      surveyServer(settings, signal).catch((error: unknown) => {
        if (error instanceof ModelError) return error;
        throw error;
      }),
    );
    if (found === undefined) return undefined;
    if (found === BACK || found === SKIPPED) return this.askAddress();
    if (found instanceof ModelError) return this.mend(found) ?? this.askAddress(found.message);
    this.served = found.served;
    if (found.served.length > 0) return this.pickModel;
    if (!found.unlisted) return this.askAddress("That server has no model yet. Add one there, then press Enter.");
    return found.unlisted.fault === "key"
      ? this.askKey(found.unlisted.message)
      : this.nameModel(found.unlisted.message);
  };

  private askKey(fault: string): Step {
    return async () => {
      const key = await textStep({
        title: "Key",
        canGoBack: true,
        prompt: KEY_PROMPT,
        password: true,
        fault: `${fault} ${KEY_PROMPT}`,
        problemWith: (text) => (text ? undefined : "Paste the server's key here."),
      });
      if (key === BACK) return this.askAddress();
      if (key === undefined) return undefined;
      this.typedKeys.set(originOf(this.url), key);
      return this.connect;
    };
  }

  private readonly pickModel: Step = async () => {
    const items = this.served.toSorted().map((label) => ({ label }));
    const picked = await pickStep({
      title: "Model",
      canGoBack: true,
      placeholder: "Which model should propose tasks?",
      items,
      active: items.find(({ label }) => label === this.model),
    });
    if (picked === BACK) return this.askAddress();
    if (!picked) return undefined;
    this.model = picked.label;
    return this.tryOut;
  };

  /** For a gateway that has only the chat route. */
  private nameModel(whyUnlisted?: string): Step {
    return async () => {
      const model = await textStep({
        title: "Model",
        canGoBack: true,
        prompt: "The server gives no list of models. Type the model's exact name.",
        value: this.model,
        fault: whyUnlisted && `${whyUnlisted} Go back, or if the address is right, type the model's exact name.`,
        problemWith: (text) => (text ? undefined : "Type the model's name."),
      });
      if (model === BACK) return this.askAddress();
      if (model === undefined) return undefined;
      this.model = model;
      return this.tryOut;
    };
  }

  private get askModel(): Step {
    return this.served.length > 0 ? this.pickModel : this.nameModel();
  }

  private readonly tryOut: Step = async () => {
    const settings = await this.settings();
    const frame = { title: "Trial", canGoBack: true, doing: "Connecting", skip: "Use this model without the trial" };
    const checks = await busyStep(frame, async (signal, onWait) => {
      const done: Check[] = [];
      for await (const check of examineServer(settings, { recipe: setting("recipe"), signal, onWait }))
        done.push(check);
      return done;
    });
    if (checks === undefined) return undefined;
    if (checks === BACK) return this.askModel;
    if (checks === SKIPPED) return this.save;
    const fault = checks.find((check) => check.fault)?.fault;
    return this.mend(fault) ?? this.showTrial(checks, fault);
  };

  /** The step that is wrong, unless the fault lies with the model or cannot be mended here. */
  private mend(error: GooseError | undefined): Step | undefined {
    if (!(error instanceof ModelError)) return undefined;
    if (error.fault === "key") return this.askKey(error.message);
    return ["address", "proxy", "certificate"].includes(error.fault) ? this.askAddress(error.message) : undefined;
  }

  private async showTrial(checks: Check[], fault: GooseError | undefined): Promise<Step | undefined> {
    const trial = checks.find(({ details }) => details);
    const proposal = trial?.details ? [trial.text, `The passage: ${TRIAL_PASSAGE}`, ...trial.details] : [];
    const options = { modal: true, detail: [...(fault ? [fault.message] : []), ...proposal].join("\n\n") };
    const use = { title: fault ? "Use It Anyway" : "Use This Model", next: this.save };
    const other = { title: "Choose Another Model", next: this.connect };
    const again = { title: "Try Again", next: this.tryOut };
    const choice = await (fault
      ? vscode.window.showWarningMessage(`The trial of ${this.model} found a fault.`, options, other, again, use)
      : vscode.window.showInformationMessage(`The trial of ${this.model} succeeded.`, options, use, other));
    return choice?.next;
  }

  private readonly save: Step = async () => {
    const key = this.typedKeys.get(originOf(this.url));
    await saveServer(this.url);
    await saveUserSetting("server.model", this.model);
    if (key) await this.services.secrets.save("server", this.url, key);
    this.services.health.report(undefined);
    tell(`${this.model} now proposes your tasks. Select a passage, and run Propose Task from Selection.`);
    return undefined;
  };

  /** Called before each contact. */
  private async settings(): Promise<ServerSettings> {
    const { url, model } = this;
    assertAllowed(url);
    return {
      url,
      model,
      apiKey: this.typedKeys.get(originOf(url)) ?? (await this.services.secrets.get("server", url)),
    };
  }
}
