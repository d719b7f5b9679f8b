import { expandHome } from "../../core/home";
import { RayClient } from "../../core/training/ray-client";
import { assertAllowed } from "../destinations";
import type { Services } from "../services";
import { setting } from "../settings";

export async function connectTrainer(services: Services, url: string): Promise<RayClient> {
  assertAllowed(url);
  return new RayClient(url, await services.secrets.get("trainer", url), expandHome(setting("trainer.certificate")));
}
