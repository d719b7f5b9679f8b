import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { useProxyVariables } from "../../../src/core/proxy";
import { RayClient } from "../../../src/core/training/ray-client";
import { elsewhere } from "../../support/elsewhere";
import { startForwardProxy } from "../../support/forward-proxy";
import { startRayServer } from "../../support/ray-server";
import { samplePackage } from "./samples";

const NAME = "ray.test";

function useProxy(address: string, exempt = ""): void {
  // Should the proxy be passed by, every name still leads to loopback.
  elsewhere(address);
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("ALL_PROXY", address);
  vi.stubEnv("NO_PROXY", exempt);
  useProxyVariables();
}

afterEach(() => void vi.unstubAllEnvs());

async function behindProxy(exempt?: string) {
  const ray = await startRayServer({ token: "right" });
  const proxy = await startForwardProxy(NAME, ray.url);
  onTestFinished(ray.close);
  onTestFinished(proxy.close);
  useProxy(proxy.url, exempt);
  return { ray, proxy };
}

async function useTunnels(onTunnel: (socket: Socket) => void): Promise<void> {
  const proxy = createServer().on("connect", (_, socket: Socket) => {
    onTestFinished(() => void socket.destroy());
    onTunnel(socket.on("error", () => undefined));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  useProxy(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
}

test("a job goes through the proxy", async () => {
  const { ray, proxy } = await behindProxy();
  await new RayClient(`http://${NAME}`, "right").submit("one", await samplePackage());
  expect([...ray.jobs.keys()]).toEqual(["one"]);
  expect(proxy.paths).toHaveLength(ray.requests.length);
});

test("this machine and an exempt name go direct", async () => {
  const { ray, proxy } = await behindProxy(NAME);
  for (const url of [ray.url, ray.url.replace("127.0.0.1", NAME)]) await new RayClient(url, "right").version();
  expect([ray.requests.length, proxy.paths]).toEqual([2, []]);
});

test("the proxy's refusal is told from Ray's", async () => {
  await behindProxy();
  await expect(new RayClient("http://other.test", "right").version()).rejects.toMatchObject({
    fault: "proxy",
    message: expect.stringContaining("NO_PROXY"),
  });
  await expect(new RayClient(`http://${NAME}`, "wrong").version()).rejects.toMatchObject({ fault: "token" });
});

test("so is a tunnel that is refused", async () => {
  await useTunnels((socket) => socket.write("HTTP/1.1 403 No\r\ncontent-length: 0\r\n\r\n"));
  await expect(new RayClient(`https://${NAME}`, "right").version()).rejects.toMatchObject({ fault: "proxy" });
});

test.each(["http", "https"])("a proxy that is down is named as the cause for %s", async (scheme) => {
  (await behindProxy()).proxy.close();
  await expect(new RayClient(`${scheme}://${NAME}`).version()).rejects.toMatchObject({
    fault: "proxy",
    message: expect.stringContaining("proxy on the way could not be reached (ECONNREFUSED)"),
  });
});

test("a request can be cancelled while the proxy is silent", async () => {
  const [cancel, reason] = [new AbortController(), new Error("Cancelled")];
  await useTunnels(() => cancel.abort(reason));
  await expect(new RayClient(`https://${NAME}`).version(cancel.signal)).rejects.toBe(reason);
});
