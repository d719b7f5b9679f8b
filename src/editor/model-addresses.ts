import { type SettingName, setting } from "./settings";

const MODEL_ROLES = ["server", "judge", "student"] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

/** A model on a server, and the settings that name them. */
export interface ModelAddress {
  role: ModelRole;
  url: string;
  model?: string;
  urlSetting: SettingName;
  modelSetting: SettingName;
}

/**
 * Where a role's requests go; nowhere when no server is set. The judge and the student are the proposing model, as
 * far as their own settings are empty.
 */
export function addressesFor(role: ModelRole): ModelAddress[] {
  const hasOwnServer = role !== "server" && setting(`${role}.url`) !== "";
  const modelSetting = hasOwnServer || setting(`${role}.model`) ? (`${role}.model` as const) : "server.model";
  const shared = { role, model: setting(modelSetting) || undefined, modelSetting };
  if (hasOwnServer) return [{ ...shared, url: setting(`${role}.url`), urlSetting: `${role}.url` }];
  if (!setting("server.url")) return [];
  // The further servers are known to have only the proposing model.
  const more = modelSetting === "server.model" ? setting("server.moreUrls") : [];
  const urls = [...new Set([setting("server.url"), ...more])];
  return urls.map((url, place) => ({ ...shared, url, urlSetting: place === 0 ? "server.url" : "server.moreUrls" }));
}

/** Every model that is set, once. */
export function modelAddresses(): ModelAddress[] {
  const all = MODEL_ROLES.flatMap(addressesFor);
  return all.filter((one) => one === all.find(({ url, model }) => url === one.url && model === one.model));
}
