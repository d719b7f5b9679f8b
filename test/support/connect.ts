import { connectServers } from "../../src/core/models/scheduler";
import type { ServerSettings } from "../../src/core/models/server";
import type { Timings } from "../../src/core/models/timings";

export const connectServer = (settings: ServerSettings, timings?: Partial<Timings>) =>
  connectServers([settings], { timings });
