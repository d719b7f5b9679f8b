import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { strFromU8, unzipSync } from "fflate";
import { isFinal, type JobStatus } from "../../src/core/training/ray-client";

export interface JobRequest {
  submission_id: string;
  entrypoint: string;
  runtime_env: { working_dir: string; py_modules?: string[]; env_vars?: Record<string, string> };
  entrypoint_num_gpus?: number;
}

/** What a job looks like at one poll of its status. `log` is added to the log of the stages before it. */
export interface Stage extends JobStatus {
  log?: string;
  exitCode?: number;
}

export interface FakeJob {
  request: JobRequest;
  /** The unpacked package, with its parts joined. */
  files: Record<string, string>;
  stages: Stage[];
  /** The index of the stage that was last reported. */
  reached: number;
}

/** A status fails the request unheard. "drop" hangs up unheard, and "lose-reply" hangs up after acting on it. */
export type Fault = { status: number; body?: string } | "drop" | "lose-reply";

export interface RayServerOptions {
  token?: string;
  gpus?: number;
  /** In bytes. */
  uploadLimit?: number;
  /** Each poll of a job's status moves it on one stage. It stays at the last. */
  stages?: Stage[];
  /** Asked about each request, such as "POST /api/jobs/". */
  fault?: (route: string) => Fault | undefined;
}

export interface RayServer {
  url: string;
  jobs: Map<string, FakeJob>;
  /** Every request so far, as method and path. */
  requests: string[];
  close(): Promise<void>;
}

type Answer = [status: number, body: string | object];

const SUBMIT_FIELDS = /^(submission_id|runtime_env|metadata|entrypoint(_num_cpus|_num_gpus|_memory|_resources)?)$/;

export const reportLine = (fields: object): string => `[golden-goose] ${JSON.stringify(fields)}\n`;

/** The log of a run of 40 steps that clearly helps on held-out tasks, up to a step or to its end. */
export function scriptedLog(lastStep?: number): string {
  const asked = { validation: { total: 240, chance: 0.111 }, questions: { total: 50, chance: 0 } };
  const evaluation = (set: keyof typeof asked, when: string, counts: object): string =>
    reportLine({ evaluation: { set, when, ...asked[set], ...counts } });
  const steps = Array.from({ length: lastStep ?? 40 }, (_, index) => {
    const reward = Number((0.3 + index / 200 + Math.sin(index * 2.3) / 12).toFixed(3));
    return reportLine({ step: index + 1, totalSteps: 40, ...(index % 2 === 0 && { reward, mixed: 0.75 }) });
  });
  const ending = [
    reportLine({ modelFolder: "/home/ray/golden-goose-models/run" }),
    evaluation("validation", "after", { right: 108, gained: 48, lost: 12 }),
    evaluation("questions", "after", { right: 23, gained: 5, lost: 3 }),
  ];
  const before = evaluation("validation", "before", { right: 72 }) + evaluation("questions", "before", { right: 21 });
  return ["Loading the model.\n", before, ...steps, ...(lastStep ? [] : ending)].join("");
}

/** A Ray dashboard that keeps the real one's rules but runs nothing. test/real/ray.test.ts holds the real one to them. */
export async function startRayServer(options: RayServerOptions = {}): Promise<RayServer> {
  const jobs = new Map<string, FakeJob>();
  const packages = new Map<string, Buffer>();
  const requests: string[] = [];

  function answer(request: IncomingMessage, route: string, body: Buffer): Answer {
    const { authorization } = request.headers;
    if (options.token && !authorization) return [401, "Unauthorized: Missing authentication token"];
    if (options.token && authorization !== `Bearer ${options.token}`) return [403, "Forbidden: Invalid token"];
    if (request.method !== "GET" && isFromBrowser(request)) return [405, "Method Not Allowed for browser traffic."];

    if (route === "GET /api/version") return [200, { version: "4", ray_version: "2.54.0" }];
    if (route === "GET /api/v0/nodes") {
      const node = { state: "ALIVE", resources_total: { CPU: 2, ...(options.gpus && { GPU: options.gpus }) } };
      return [200, { result: true, data: { result: { result: [node] } } }];
    }
    if (route === "POST /api/jobs/") return submit(JSON.parse(body.toString()) as JobRequest);

    const name = /^(?:GET|PUT) \/api\/packages\/gcs\/(.+\.zip)$/.exec(route)?.[1];
    if (body.length > (options.uploadLimit ?? 100 * 1024 ** 2)) return [413, "Maximum request body size exceeded"];
    if (name && request.method === "PUT") packages.set(`gcs://${name}`, body);
    if (name) return packages.has(`gcs://${name}`) ? [200, ""] : [404, `Package ${name} does not exist`];

    const [, id = "", action = ""] = /^\w+ \/api\/jobs\/([^/]+)(\/\w+)?$/.exec(route) ?? [];
    const job = jobs.get(decodeURIComponent(id));
    return job ? answerAboutJob(job, `${request.method}${action}`) : [404, "404: Not Found"];
  }

  function submit(request: JobRequest): Answer {
    const id = request.submission_id;
    const unknown = Object.keys(request).find((field) => !SUBMIT_FIELDS.test(field));
    if (unknown) return [400, `TypeError: unexpected keyword argument '${unknown}'`];
    if (jobs.has(id)) return [500, `Traceback:\nValueError: Job with submission_id ${id} already exists.`];

    const { working_dir, py_modules = [] } = request.runtime_env;
    const zips = [working_dir, ...py_modules].map((uri) => packages.get(uri));
    const files: FakeJob["files"] = {};
    for (const [name, bytes] of zips.flatMap((zip) => Object.entries(zip ? unzipSync(zip) : {}))) {
      files[name] = (files[name] ?? "") + strFromU8(bytes);
    }
    let stages = options.stages ?? successfulRun(id, files);
    if ((request.entrypoint_num_gpus ?? 0) > (options.gpus ?? 0)) stages = [{ state: "PENDING" }];
    if (zips.includes(undefined))
      stages = [{ state: "FAILED", message: "runtime_env setup failed: the package does not exist." }];
    jobs.set(id, { request, files, stages, reached: -1 });
    return [200, { job_id: id, submission_id: id }];
  }

  const server = createServer(async (request, response) => {
    const route = `${request.method} ${request.url?.split("?")[0]}`;
    requests.push(route);
    const body = await buffer(request).catch(() => undefined);
    const fault = options.fault?.(route);
    if (!body || fault === "drop") return void response.destroy();
    const [status, reply] = typeof fault === "object" ? [fault.status, fault.body ?? ""] : answer(request, route, body);
    if (fault === "lose-reply") return void response.destroy();
    response.writeHead(status, { "content-type": typeof reply === "string" ? "text/plain" : "application/json" });
    response.end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, jobs, requests, close };
}

function answerAboutJob(job: FakeJob, action: string): Answer {
  if (action === "GET") job.reached = Math.min(job.reached + 1, job.stages.length - 1);
  const past = job.stages.slice(0, job.reached + 1);
  const stage = past.at(-1) ?? { state: "PENDING" };
  switch (action) {
    case "GET": {
      const outcome = { message: stage.message ?? null, driver_exit_code: stage.exitCode ?? null };
      return [200, { type: "SUBMISSION", ...job.request, status: stage.state, ...outcome }];
    }
    case "GET/logs":
      return [200, { logs: past.map(({ log = "" }) => log).join("") }];
    case "POST/stop":
      if (!isFinal(stage)) job.stages = [...past, { state: "STOPPED", message: "Job was intentionally stopped." }];
      return [200, { stopped: !isFinal(stage) }];
    default:
      return [405, "405: Method Not Allowed"];
  }
}

function isFromBrowser({ headers }: IncomingMessage): boolean {
  const telling = Object.keys(headers).some((name) =>
    /^(sec-fetch-|access-control-request-|origin$|referer$)/.test(name),
  );
  return telling || Boolean(headers["user-agent"]?.startsWith("Mozilla"));
}

function successfulRun(id: string, files: Record<string, string>): Stage[] {
  const { baseModel, steps = 2 } = JSON.parse(files["settings.json"] ?? "{}") as { baseModel?: string; steps?: number };
  const step = (number: number, reward: number): string => reportLine({ step: number, totalSteps: steps, reward });
  return [
    { state: "PENDING", message: "Job has not started yet." },
    { state: "RUNNING", message: "Job is currently running.", log: `Loading ${baseModel}.\n${step(1, 0.125)}` },
    {
      state: "SUCCEEDED",
      message: "Job finished successfully.",
      log: step(steps, 0.25) + reportLine({ modelFolder: `/home/ray/golden-goose-models/${id}` }),
      exitCode: 0,
    },
  ];
}
