import * as vscode from "vscode";
import { ModelError } from "../../core/models/chat";
import {
  type Check,
  type Examination,
  examineModel,
  examineServer,
  examineTrainer,
  faultCheck,
} from "../../core/workflows/doctor";
import { assertAllowed } from "../destinations";
import {
  blame,
  CHECK_CONNECTIONS,
  FixableError,
  openSetting,
  type Remedy,
  remediesFor,
  runCommand,
  SET_UP_SERVER,
} from "../errors";
import { withCancellableProgress } from "../progress";
import { connectTrainer } from "../runs/connect";
import { modelAddresses, type ModelAddress } from "../model-addresses";
import type { Services } from "../services";
import { setting } from "../settings";

const HEADINGS = { server: "Proposing model", judge: "Judge", student: "Student" };
/** A dialog cannot scroll. */
const MOST_SECTIONS_SHOWN = 4;
const TRAINER_REMEDIES = [openSetting("trainer"), runCommand("Set Token", "goldenGoose.setTrainerToken")];

interface Section {
  heading: string;
  checks: Check[];
  remedies?: Remedy[];
}

/** Tries every model and trainer that is set, with none of the user's text. */
export async function checkConnections(services: Services): Promise<void> {
  const controller = new AbortController();
  const sections = await withCancellableProgress("Checking connections", controller, (onWait) =>
    examineAll(services, { signal: controller.signal, onWait }),
  );
  if (!sections) return;
  if (sections.length === 0) throw new FixableError("No model server or trainer is set.", SET_UP_SERVER);

  services.log.info(sections.map(describe).join("\n\n"));
  const detail = summarise(sections);
  const faults = sections.flatMap(({ checks, remedies }) =>
    checks.flatMap(({ subject, fault }) =>
      fault ? [{ subject, fault, remedies: remedies ?? remediesFor(fault) }] : [],
    ),
  );
  services.health.report(faults.map(({ fault }) => fault).find((fault) => fault instanceof ModelError));
  if (faults.length === 0) return void vscode.window.showInformationMessage("All is well.", { modal: true, detail });

  const useful = (faults[0]?.remedies ?? []).filter((remedy) => remedy !== CHECK_CONNECTIONS);
  const buttons = useful.map((remedy) => ({ title: remedy.label, remedy }));
  const summary = `What is wrong: ${[...new Set(faults.map(({ subject }) => subject))].join(", ")}.`;
  await (await vscode.window.showWarningMessage(summary, { modal: true, detail }, ...buttons))?.remedy.run();
}

async function examineAll(services: Services, examination: Examination): Promise<Section[]> {
  const sections: Section[] = [];
  for (const address of modelAddresses()) {
    const heading = HEADINGS[address.role];
    sections.push({ heading, checks: await examineAddress(services, address, examination) });
  }
  if (!setting("server.url")) sections.push(...(await examineBuiltIn(services, examination)));
  const trainer = setting("trainer.url");
  if (trainer) {
    const check = await examineTrainer(() => connectTrainer(services, trainer), examination.signal);
    sections.push({ heading: "Trainer", checks: [check], remedies: TRAINER_REMEDIES });
  }
  return sections;
}

async function examineAddress(services: Services, address: ModelAddress, examination: Examination): Promise<Check[]> {
  const checks: Check[] = [];
  try {
    assertAllowed(address.url);
    const settings = { ...address, apiKey: await services.secrets.get("server", address.url) };
    const recipe = address.role === "server" ? setting("recipe") : undefined;
    for await (const check of examineServer(settings, { ...examination, recipe })) checks.push(check);
  } catch (error) {
    checks.push(faultCheck(error));
  }
  for (const { fault } of checks) blame(fault, address);
  return checks;
}

/** Nothing when it has not been downloaded. */
async function examineBuiltIn(services: Services, examination: Examination): Promise<Section[]> {
  const [heading, builtIn] = ["Built-in model", services.builtIn];
  try {
    if (!(await builtIn.find())) return [];
    return [
      { heading, checks: [await examineModel(await builtIn.model(), { ...examination, recipe: setting("recipe") })] },
    ];
  } catch (error) {
    return [{ heading, checks: [faultCheck(error)] }];
  }
}

function summarise(sections: Section[]): string {
  if (sections.length <= MOST_SECTIONS_SHOWN) return sections.map(describe).join("\n\n");
  const faulty = sections.filter(({ checks }) => checks.some(({ fault }) => fault));
  const count = `${sections.length - faulty.length} of ${sections.length} work. The Golden Goose log has every result.`;
  return [count, ...faulty.slice(0, MOST_SECTIONS_SHOWN).map(describe)].join("\n\n");
}

function describe({ heading, checks }: Section): string {
  return [heading, ...checks.map(({ subject, text, fault }) => `${fault ? "✗" : "✓"} ${subject}: ${text}`)].join("\n");
}
