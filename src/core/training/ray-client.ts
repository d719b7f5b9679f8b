import * as z from "zod";
import { GooseError } from "../errors";
import { PROXY_REFUSAL } from "../proxy";
import { plural } from "../task/text";
import type { Upload } from "./archive";
import { Dashboard, NoReplyError } from "./dashboard";
import type { Reply } from "./dashboard-request";
import { LAUNCHER, type JobPackage } from "./job-package";
import type { TrainingSettings } from "./settings";

const JOB_STATES = ["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "STOPPED"] as const;
const SUBMIT_ATTEMPTS = 2;

export interface JobStatus {
  state: (typeof JOB_STATES)[number];
  message?: string;
}

export const isFinal = ({ state }: JobStatus): boolean => state !== "PENDING" && state !== "RUNNING";

/** The cluster answers, and has no such job. */
export class UnknownJobError extends GooseError {}

const jobSchema = z.object({
  status: z.enum(JOB_STATES),
  message: z.string().nullish(),
  driver_exit_code: z.number().nullish(),
  runtime_env: z.object({ working_dir: z.string().nullish() }).nullish(),
});
const nodeSchema = z.object({ resources_total: z.object({ GPU: z.number().optional() }) });
const nodesSchema = z.object({ data: z.object({ result: z.object({ result: z.array(nodeSchema) }) }) });

const KILLED =
  "The system killed the job, most likely because memory ran out. " +
  "Choose LoRA, a smaller base model, a smaller group or shorter replies.";
const ENDED_FROM_OUTSIDE =
  "Something on the cluster told the job to end, such as a shutdown or a time limit. Send it again, or with fewer steps.";
/** Deaths that the launcher cannot explain itself, by exit code. */
const SUDDEN_DEATHS = new Map([
  [-9, KILLED],
  [137, KILLED],
  [-15, ENDED_FROM_OUTSIDE],
  [143, ENDED_FROM_OUTSIDE],
  [127, "The cluster has no python3 on its PATH. Activate the Python environment there, then restart Ray."],
]);

/** Ray's Jobs API. Every method rejects with a GooseError, or with the signal's reason once it is aborted. */
export class RayClient {
  /** The dashboard's address, tidied, and safe to show. */
  readonly address: string;
  private readonly dashboard: Dashboard;

  constructor(url: string, token?: string, certificateFile?: string) {
    this.dashboard = new Dashboard(url, token, certificateFile);
    this.address = this.dashboard.address;
  }

  /** Ray's release, such as "2.54.0". Also proves the address and the token. */
  async version(signal?: AbortSignal): Promise<string> {
    const reply = await this.dashboard.request("GET", "/api/version", { signal });
    if (reply.status >= 300 && reply.status < 500 && reply.status !== PROXY_REFUSAL) throw this.dashboard.notRay();
    return this.dashboard.read(reply, z.object({ ray_version: z.string() }), "give its version").ray_version;
  }

  /** Uploads the package and starts it. Safe to repeat with the same id: Ray runs one job per id. */
  async submit(id: string, job: JobPackage, signal?: AbortSignal): Promise<void> {
    // No text goes to an address until it has proved to be Ray.
    await this.version(signal);
    const gpus = gpusToReserve(job.settings, await this.gpusOfNodes(signal));
    // Ray keeps an unused package for ten minutes after it was last asked about, and a slow upload takes longer.
    for (const upload of [...job.parts, job, ...job.parts]) await this.upload(upload, signal);
    const content = JSON.stringify({
      submission_id: id,
      // A shell reads this, so it never holds anything that the user typed.
      entrypoint: `python3 ${LAUNCHER}`,
      runtime_env: {
        working_dir: packageUri(job),
        ...(job.parts.length > 0 && { py_modules: job.parts.map(packageUri) }),
        env_vars: { PYTHONUNBUFFERED: "1", GOLDEN_GOOSE_JOB_ID: id },
      },
      ...(gpus > 0 && { entrypoint_num_gpus: gpus }),
    });

    for (let attempt = 1; ; attempt++) {
      const outcome = await this.dashboard
        .request("POST", "/api/jobs/", { body: { type: "application/json", content }, signal })
        .catch(keepNoReply);
      if (!(outcome instanceof NoReplyError)) {
        if (outcome.status === 200) return;
        if (outcome.status < 500) throw this.dashboard.refusal(outcome, "start the job");
      }
      if (await this.hasStarted(id, job, signal)) return;
      if (attempt === SUBMIT_ATTEMPTS) {
        throw outcome instanceof NoReplyError ? outcome : this.dashboard.refusal(outcome, "start the job");
      }
    }
  }

  async status(id: string, signal?: AbortSignal): Promise<JobStatus> {
    const job = this.dashboard.read(await this.askJob("GET", id, "", signal), jobSchema, "report on the job");
    const death = job.status === "FAILED" ? SUDDEN_DEATHS.get(job.driver_exit_code ?? 0) : undefined;
    const message = death ?? job.message;
    return { state: job.status, ...(message && { message }) };
  }

  /** Undefined when the cluster has no such job. */
  async find(id: string, signal?: AbortSignal): Promise<JobStatus | undefined> {
    return this.status(id, signal).catch((error: unknown) => {
      if (error instanceof UnknownJobError) return undefined;
      throw error;
    });
  }

  /** The whole log so far. */
  async log(id: string, signal?: AbortSignal): Promise<string> {
    const reply = await this.askJob("GET", id, "/logs", signal);
    return this.dashboard.read(reply, z.object({ logs: z.string() }), "give the job's log").logs;
  }

  /** False when the job had already ended. Otherwise it ends within seconds. */
  async stop(id: string): Promise<boolean> {
    const reply = await this.askJob("POST", id, "/stop");
    return this.dashboard.read(reply, z.object({ stopped: z.boolean() }), "stop the job").stopped;
  }

  /** Undefined when the cluster does not say. */
  private async gpusOfNodes(signal?: AbortSignal): Promise<number[] | undefined> {
    const path = "/api/v0/nodes?limit=10000&filter_keys=state&filter_predicates=%3D&filter_values=ALIVE";
    try {
      const reply = await this.dashboard.request("GET", path, { signal });
      const nodes = this.dashboard.read(reply, nodesSchema, "list its nodes").data.result.result;
      return nodes.map((node) => node.resources_total.GPU ?? 0);
    } catch (error) {
      // A proxy may let only the Jobs routes through. The launcher still uses a GPU that the head node has.
      if (error instanceof GooseError) return undefined;
      throw error;
    }
  }

  private async upload({ name, zip }: Upload, signal?: AbortSignal): Promise<void> {
    const path = `/api/packages/gcs/${name}`;
    // Asking also stops Ray from discarding the package before the job starts.
    if ((await this.dashboard.request("GET", path, { signal })).status === 200) return;
    const body = { type: "application/zip", content: zip };
    const reply = await this.dashboard.request("PUT", path, { body, signal });
    if (reply.status !== 200) throw this.dashboard.refusal(reply, "store the tasks");
  }

  private async hasStarted(id: string, job: JobPackage, signal?: AbortSignal): Promise<boolean> {
    const reply = await this.dashboard.request("GET", jobPath(id), { signal }).catch(keepNoReply);
    if (reply instanceof NoReplyError || reply.status >= 500) {
      throw new GooseError(
        `The trainer at ${this.address} stopped answering, and job ${id} may have started. ` +
          "Send again once it answers: that finds the job, and does not start a second one.",
      );
    }
    if (reply.status === 404) return false;
    if (this.dashboard.read(reply, jobSchema, "report on the job").runtime_env?.working_dir === packageUri(job)) {
      return true;
    }
    throw new GooseError(`The trainer already has a different job named ${id}. Send again under a new name.`);
  }

  private async askJob(method: string, id: string, route: string, signal?: AbortSignal): Promise<Reply> {
    const reply = await this.dashboard.request(method, jobPath(id) + route, { signal });
    if (reply.status !== 404) return reply;
    // A proxy whose route to Ray is gone also says 404.
    await this.version(signal);
    throw new UnknownJobError(
      `The trainer at ${this.address} has no job ${id}. Ray forgets its jobs when it restarts: send the dataset again.`,
    );
  }
}

const jobPath = (id: string): string => `/api/jobs/${encodeURIComponent(id)}`;
const packageUri = ({ name }: Upload): string => `gcs://${name}`;

/** A job that asks for a GPU waits in vain where there is none. One that does not ask runs on the head node. */
function gpusToReserve({ recipe, nodes, gpusPerNode }: TrainingSettings, gpusOfNodes?: number[]): number {
  const fitting = gpusOfNodes?.filter((gpus) => gpus >= gpusPerNode).length;
  if (recipe !== "verl" && gpusPerNode === 1) return fitting ? 1 : 0;
  if (fitting !== undefined && fitting < nodes) {
    throw new GooseError(
      `The job needs ${plural(nodes, "node")} with ${plural(gpusPerNode, "GPU")} each, and the cluster has ${fitting}. ` +
        `Check "ray status" there, ask for fewer, or use the TRL recipe, which also runs on a CPU.`,
    );
  }
  // verl claims its GPUs through workers of its own.
  return recipe === "verl" ? 0 : gpusPerNode;
}

function keepNoReply(error: unknown): NoReplyError {
  if (error instanceof NoReplyError) return error;
  throw error;
}
