import { resolve } from "node:path";
import type { Dataset } from "../../core/dataset/dataset";
import { expandHome } from "../../core/home";
import type { SendOptions } from "../../core/workflows/shipment";
import { homeFolderOf } from "../datasets";
import { setting } from "../settings";

/** What the settings ask of a send. Files are relative to the workspace folder, or else to the dataset's. */
export function sendOptions(dataset: Dataset, baseModel: string): SendOptions {
  const folder = homeFolderOf(dataset);
  const file = (path: string): string | undefined => (path ? resolve(folder, expandHome(path)) : undefined);
  const recipe = setting("trainer.recipe");
  return {
    ...setting("trainer.advanced"),
    baseModel,
    recipe,
    steps: setting("trainer.steps"),
    lora: setting("trainer.lora"),
    directAnswers: setting("trainer.directAnswers"),
    questions: file(setting("trainer.questions")),
    blend: file(setting("trainer.blend")),
    blendRatio: setting("trainer.blendRatio"),
    entryPoint: recipe === "custom" ? file(setting("trainer.entryPoint")) : undefined,
    uploadSize: setting("trainer.uploadSize"),
  };
}
