import { createHash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CATALOGUE, offersThatFit } from "../../../src/core/models/built-in/catalogue";
import { obtainFirst } from "../../../src/core/models/built-in/obtain";
import { ModelStore } from "../../../src/core/models/built-in/store";
import { elsewhere } from "../../support/elsewhere";
import { temporaryFolder } from "../../support/files";
import { startHub } from "../../support/hub-server";

const weights = Buffer.concat([Buffer.from("GGUF"), randomBytes(300_000)]);
const file = { name: "tiny.gguf", bytes: weights.length, sha256: createHash("sha256").update(weights).digest("hex") };
const offer = { ...CATALOGUE[0], id: "tiny", title: "Tiny", files: [file] };

async function setUp(localOnlyRule?: string) {
  const served = temporaryFolder();
  writeFileSync(join(served, file.name), weights);
  const hub = await startHub(served);
  onTestFinished(hub.close);
  const store = new ModelStore({ GOLDEN_GOOSE_MODELS: temporaryFolder(), HF_ENDPOINT: hub.url }, localOnlyRule);
  const install = (options = {}, wanted = offer) => store.install(wanted, { pauseMs: 1, stallMs: 5000, ...options });
  const isWhole = () => readFileSync(store.fileOf(offer).path).equals(weights);
  return { hub, store, install, isWhole, served };
}

/** The first request gets only the start of the file, and then this end. */
const firstGetsPart = (hub, end) => (_, response) => {
  if (hub.requests.length > 1) return false;
  response.writeHead(200, { "content-length": file.bytes }).write(weights.subarray(0, 100_000), () => end(response));
  return true;
};

test("a model is downloaded once, with progress, and leaves nothing else behind", async () => {
  const { hub, store, install, isWhole } = await setUp();
  const shares: number[] = [];
  await Promise.all([install({ onProgress: (_, share) => shares.push(share) }), install()]);
  await install();
  expect(isWhole()).toBe(true);
  expect(hub.requests).toHaveLength(1);
  expect(shares.length).toBeGreaterThan(0);
  expect(readdirSync(store.folder)).toEqual(["tiny.gguf"]);
});

test.each([
  ["breaks", (response) => setTimeout(() => response.destroy(), 300)],
  ["stalls", () => undefined],
])("a download that %s goes on from where it stopped", async (_, end) => {
  const { hub, install, isWhole } = await setUp();
  hub.fault = firstGetsPart(hub, end);
  await install({ stallMs: 1500 });
  expect(hub.requests.map(({ from }) => from)).toEqual([0, 100_000]);
  expect(isWhole()).toBe(true);
});

test.each([true, false])(
  "a cancelled download is finished by the next; the hub honours ranges: %s",
  async (honours) => {
    const { hub, store, install, isWhole } = await setUp();
    const controller = new AbortController();
    hub.fault = firstGetsPart(hub, () => undefined);
    const onProgress = (_, share) => share > 0.3 && controller.abort(new Error("cancelled"));
    await expect(install({ signal: controller.signal, onProgress })).rejects.toThrow("cancelled");
    expect(store.has(offer)).toBe(false);
    hub.fault = (_, response) => !honours && Boolean(response.end(weights));
    await install();
    expect(hub.requests[1].from).toBeGreaterThan(90_000);
    expect(isWhole()).toBe(true);
  },
);

test.each([
  ["changed", Buffer.from(weights).fill(0, 500, 600)],
  ["too long", Buffer.concat([weights, weights])],
])("a file that is %s is never used, and the next try starts afresh", async (_, bytes) => {
  const { hub, store, install, isWhole } = await setUp();
  hub.fault = (_, response) => Boolean(response.end(bytes));
  await expect(install()).rejects.toThrow(/Tiny could not be downloaded: .* failed its integrity check/);
  expect(store.has(offer)).toBe(false);
  hub.fault = undefined;
  await install();
  expect(isWhole()).toBe(true);
});

test("a sign-in page in place of the file ends in an error, not a loop", async () => {
  const { hub, install } = await setUp();
  hub.fault = (_, response) => Boolean(response.end("<html>Sign in to the network</html>"));
  await expect(install()).rejects.toThrow("Tiny could not be downloaded");
  expect(hub.requests.length).toBeLessThan(10);
});

test("the hub may hand the file over to another host", async () => {
  const { hub, install, isWhole, served } = await setUp();
  const storage = await startHub(served);
  onTestFinished(storage.close);
  hub.fault = (_, response) => Boolean(response.writeHead(302, { location: `${storage.url}/tiny.gguf` }).end());
  await install();
  expect(isWhole()).toBe(true);
});

test("local-only holds for such a redirect too", async () => {
  const { hub, install } = await setUp("--local-only");
  const location = `${elsewhere(hub.url)}/tiny.gguf`;
  hub.fault = (_, response) => Boolean(response.writeHead(302, { location }).end());
  await expect(install()).rejects.toThrow(/comes from models.test:\d+, and --local-only allows no other machine/);
  expect(hub.requests).toHaveLength(1);
});

test("a model that the disk cannot hold is refused before any request", async () => {
  const { hub, install } = await setUp();
  await expect(install({}, { ...offer, files: [{ ...file, bytes: 1e15 }] })).rejects.toThrow(
    /it needs .* GB in .* is free/,
  );
  expect(hub.requests).toEqual([]);
});

test("when one model cannot be downloaded, the next is offered with the reason", async () => {
  const { install } = await setUp();
  const asked: unknown[] = [];
  const agree = async ({ id }, failure) => void asked.push([id, failure]);
  const absent = { ...offer, id: "absent", title: "Absent", files: [{ ...file, name: "absent.gguf" }] };
  expect(await obtainFirst([absent, offer], { agree, install: (each) => install({}, each) })).toMatchObject({
    name: "tiny",
  });
  expect(asked).toEqual([
    ["absent", undefined],
    ["tiny", expect.stringMatching(/^Absent could not be downloaded: 127.0.0.1:\d+ answered 403\.$/)],
  ]);
});

test.each([
  [16, "qwen3-4b"],
  [8, "qwen3-4b"],
  [6, "qwen3-1.7b"],
  [2, "smollm2-360m"],
])("a computer with %i GB is offered %s first", (gigabytes, id) => {
  expect(offersThatFit(gigabytes * 1e9)[0].id).toBe(id);
});

test("a file of the user's own must exist and be a GGUF file", async () => {
  const { store, served } = await setUp();
  writeFileSync(join(served, "notes.gguf"), "Not a model");
  expect(await store.find(join(served, "tiny.gguf"))).toEqual({ name: "tiny", path: join(served, "tiny.gguf") });
  await expect(store.find(join(served, "notes.gguf"))).rejects.toThrow("is not a model in the GGUF format");
  await expect(store.find(served)).rejects.toThrow(/GGUF format|nor a file/);
  await expect(store.find("llama3")).rejects.toThrow('"llama3" is neither a built-in model (qwen3-4b, ');
});
