import { describe, expect, it, onTestFinished } from "vitest";
import { GooseError } from "../../../src/core/errors";
import { RayClient } from "../../../src/core/training/ray-client";
import { trainingSettingsSchema } from "../../../src/core/training/settings";
import { startRayServer, type Fault, type RayServer, type RayServerOptions } from "../../support/ray-server";
import { noisyRows, ROW, samplePackage } from "./samples";

const SUBMIT = "POST /api/jobs/";
const job = await samplePackage();

async function connect(options: RayServerOptions = {}, token?: string): Promise<[RayClient, RayServer]> {
  const ray = await startRayServer(options);
  onTestFinished(ray.close);
  return [new RayClient(ray.url, token), ray];
}

async function failureOf(action: Promise<unknown>): Promise<string> {
  const error: unknown = await action.catch((reason: unknown) => reason);
  expect(error).toBeInstanceOf(GooseError);
  return (error as GooseError).message;
}

const failFirstSubmit = (...faults: Fault[]): RayServerOptions => ({
  fault: (route) => (route === SUBMIT ? faults.shift() : undefined),
});

describe("the address", () => {
  it.each([
    [" gpu.test:8265/ ", "http://gpu.test:8265"],
    ["http://gpu.test:8265/#/jobs", "http://gpu.test:8265"],
    ["https://gpu.test/ray/api/jobs/?key=secret", "https://gpu.test/ray"],
  ])("%s becomes %s", (typed, address) => {
    expect(new RayClient(typed).address).toBe(address);
  });

  it.each(["", "ray://gpu.test:10001", "http://ann:secret@gpu.test"])("refuses %j without repeating it", (typed) => {
    expect(() => new RayClient(typed)).toThrow(/^The trainer's address(?!.*secret)/);
  });

  it("says when nothing listens", async () => {
    const [client, ray] = await connect();
    await ray.close();
    expect(await failureOf(client.version())).toMatch(/nothing is listening.*ray start/);
  });

  it("says when https meets a plain dashboard", async () => {
    const [, ray] = await connect();
    expect(await failureOf(new RayClient(ray.url.replace("http", "https")).version())).toContain("Try http://");
  });

  it.each([{ status: 404 }, { status: 302 }, { status: 200, body: "<html>" }, { status: 200, body: "{}" }])(
    "sends no tasks to a server that answers %o",
    async (fault) => {
      const [client, ray] = await connect({ fault: () => fault });
      expect(await failureOf(client.submit("one", job))).toContain("not a Ray dashboard");
      expect(ray.requests).toEqual(["GET /api/version"]);
    },
  );
});

describe("the token", () => {
  it("opens the cluster and stays out of the job", async () => {
    const [client, ray] = await connect({ token: "sesame" }, "sesame\n");
    await client.submit("one", job);
    expect(JSON.stringify(ray.jobs.get("one"))).not.toContain("sesame");
  });

  it.each([
    [undefined, "needs a token"],
    ["barley", "refused the token"],
  ])("%s: the trainer %s", async (token, message) => {
    const [client] = await connect({ token: "sesame" }, token);
    expect(await failureOf(client.version())).toContain(message);
  });

  it("is in no message, even when the server repeats it", async () => {
    const [client] = await connect({ fault: () => ({ status: 500, body: "bad header: Bearer sesame" }) }, "sesame");
    expect(await failureOf(client.version())).toContain("Bearer [token]");
    expect(() => new RayClient(client.address, "ses\name")).toThrow(/line break/);
  });
});

describe("submit", () => {
  it("keeps the user's words away from the shell", async () => {
    const [client, ray] = await connect();
    const baseModel = "acme/tiny; $(echo hello)";
    await client.submit("a b/c", await samplePackage({ settings: trainingSettingsSchema.parse({ baseModel }) }));
    const { request, files } = ray.jobs.get("a b/c")!;
    expect(request.entrypoint).toBe("python3 launch.py");
    expect(JSON.parse(files["settings.json"]!)).toMatchObject({ baseModel });
    expect((await client.status("a b/c")).state).toBe("PENDING");
  });

  it("uploads a package once", async () => {
    const [client, ray] = await connect();
    await client.submit("one", job);
    await client.submit("two", job);
    expect(ray.requests.filter((route) => route.startsWith("PUT"))).toHaveLength(1);
    expect(ray.jobs.size).toBe(2);
  });

  it.each<[string, RayServerOptions, number | undefined]>([
    ["has none", {}, undefined],
    ["has eight", { gpus: 8 }, 1],
    ["hides its nodes", { gpus: 8, fault: (route) => (/nodes/.test(route) ? { status: 403 } : undefined) }, undefined],
  ])("asks for a GPU as fits a cluster that %s", async (_, options, gpus) => {
    const [client, ray] = await connect(options);
    await client.submit("one", job);
    expect(ray.jobs.get("one")!.request.entrypoint_num_gpus).toBe(gpus);
  });

  it("leaves verl to claim its own GPUs, and uploads nothing to a cluster that has too few", async () => {
    const verl = (gpusPerNode: number) =>
      samplePackage({
        settings: trainingSettingsSchema.parse({ baseModel: "acme/tiny", recipe: "verl", gpusPerNode }),
      });
    const [client, ray] = await connect({ gpus: 4 });
    expect(await failureOf(client.submit("one", await verl(8)))).toContain(
      "1 node with 8 GPUs each, and the cluster has 0",
    );
    expect(ray.requests.filter((route) => !route.startsWith("GET"))).toEqual([]);
    await client.submit("one", await verl(4));
    expect(ray.jobs.get("one")!.request).not.toHaveProperty("entrypoint_num_gpus");
  });

  it("gets a large dataset past an upload limit in parts", async () => {
    const uploadBytes = 2 ** 20;
    const [client, ray] = await connect({ uploadLimit: uploadBytes });
    await client.submit("one", await samplePackage({ data: { "train.jsonl": noisyRows(2500) }, uploadBytes }));
    expect(ray.requests.filter((route) => route.startsWith("PUT"))).toHaveLength(5);
    expect(ray.jobs.get("one")!.files["train.jsonl"].trim().split("\n")).toHaveLength(2500);
  });

  it.each<[Fault, number]>([
    ["lose-reply", 1],
    ["drop", 2],
    [{ status: 500 }, 2],
    [{ status: 504 }, 2],
  ])("starts exactly one job after %o", async (fault, submissions) => {
    const [client, ray] = await connect(failFirstSubmit(fault));
    await client.submit("one", job);
    expect([...ray.jobs.keys()]).toEqual(["one"]);
    expect(ray.requests.filter((route) => route === SUBMIT)).toHaveLength(submissions);
  });

  it("accepts a repeated id only for the same package", async () => {
    const [client] = await connect();
    await client.submit("one", job);
    await client.submit("one", job);
    const other = await samplePackage({ data: { "train.jsonl": [ROW, ROW] } });
    expect(await failureOf(client.submit("one", other))).toContain("a different job named one");
  });

  it("quotes the cause of a lasting failure without its traceback", async () => {
    const fault = { status: 500, body: "Traceback:\n  File job_head.py\nTimeoutError: No available agent\n" };
    const [client] = await connect(failFirstSubmit(fault, fault));
    expect(await failureOf(client.submit("one", job))).toContain("(HTTP 500: TimeoutError: No available agent)");
  });

  it("admits that it cannot tell whether the job started", async () => {
    const [client] = await connect({ fault: (route) => (route.includes("/jobs/") ? "lose-reply" : undefined) });
    expect(await failureOf(client.submit("one", job))).toContain("job one may have started");
  });

  it("explains a proxy's upload limit", async () => {
    const [client] = await connect({ fault: (route) => (route.startsWith("PUT") ? { status: 413 } : undefined) });
    expect(await failureOf(client.submit("one", job))).toContain("upload limit");
  });

  it("explains a proxy that has lost Ray, and a certificate file that is missing", async () => {
    const [client] = await connect({ fault: () => ({ status: 502, body: "<html>" }) });
    expect(await failureOf(client.version())).toContain("Ray behind it does not");
    expect(await failureOf(new RayClient(client.address, "", "absent.pem").version())).toContain(
      "absent.pem is missing",
    );
  });

  it("starts nothing once cancelled", async () => {
    const cancel = new AbortController();
    const reason = new Error("Cancelled");
    const [client, ray] = await connect({ fault: (route) => void (route.startsWith("PUT") && cancel.abort(reason)) });
    await expect(client.submit("one", job, cancel.signal)).rejects.toBe(reason);
    expect(ray.jobs.size).toBe(0);
  });

  it("could not be written with fetch", async () => {
    const [, ray] = await connect();
    expect((await fetch(`${ray.url}/api/packages/gcs/${job.name}`, { method: "PUT", body: "" })).status).toBe(405);
  });
});

describe("a job", () => {
  it("stops once", async () => {
    const [client] = await connect();
    await client.submit("one", job);
    expect(await client.stop("one")).toBe(true);
    expect((await client.status("one")).state).toBe("STOPPED");
    expect(await client.stop("one")).toBe(false);
  });

  it.each([
    [137, "memory ran out"],
    [143, "told the job to end"],
    [127, "no python3"],
    [1, "Ray's own words"],
  ])("that exits with %i is explained", async (exitCode, message) => {
    const [client] = await connect({ stages: [{ state: "FAILED", message: "Ray's own words", exitCode }] });
    await client.submit("one", job);
    expect((await client.status("one")).message).toContain(message);
  });

  it("that Ray has forgotten is named", async () => {
    const [client] = await connect();
    expect(await failureOf(client.log("gone"))).toContain("has no job gone");
  });
});

it("takes a bare public name as https, under which its token is saved", () => {
  expect(new RayClient("ray.example.test").address).toBe("https://ray.example.test");
});
