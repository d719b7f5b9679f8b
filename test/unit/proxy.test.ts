import { once } from "node:events";
import http, { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { httpFetch } from "../../src/core/http";
import { connectServer } from "../support/connect";
import { proxyFor, useProxyVariables } from "../../src/core/proxy";
import { RayClient } from "../../src/core/training/ray-client";
import { asking, errorOf, QUICK, serve } from "./models/setup";

const MADE_UP = "models.invalid";
const ANSWER = { choices: [{ message: { content: "From the proxy." }, finish_reason: "stop" }] };

function setVariables(variables: Record<string, string>): void {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  useProxyVariables();
}

beforeEach(() => setVariables({}));
afterEach(() => void vi.unstubAllEnvs());

/** Answers everything by itself, and forwards nothing. */
async function startProxy(onTunnel: (socket: Socket) => void = (socket) => socket.destroy()) {
  const seen: IncomingMessage[] = [];
  const tunnels: Socket[] = [];
  const server = createServer((request, response) => {
    seen.push(request);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(ANSWER));
  }).on("connect", (request, socket: Socket) => {
    seen.push(request);
    tunnels.push(socket.on("error", () => undefined));
    onTunnel(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function close(): void {
    server.close().closeAllConnections();
    for (const socket of tunnels) socket.destroy();
  }
  onTestFinished(close);
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, seen, close };
}

test("a request goes through HTTP_PROXY, with the proxy's own password", async () => {
  const proxy = await startProxy();
  setVariables({ HTTP_PROXY: `http://me:p%40ss@${proxy.host}` });
  const reply = await connectServer({ url: `http://${MADE_UP}/v1`, model: "any" }).chat(asking());
  expect(reply.text).toBe("From the proxy.");
  expect(proxy.seen.at(-1)).toMatchObject({
    url: `http://${MADE_UP}/v1/chat/completions`,
    headers: { "proxy-authorization": `Basic ${btoa("me:p@ss")}` },
  });
});

test("loopback goes direct", async () => {
  const proxy = await startProxy();
  setVariables({ http_proxy: proxy.host, ALL_PROXY: proxy.host });
  expect((await (await serve()).model.chat(asking())).text).toBe("Hello.");
  expect(proxy.seen).toEqual([]);
});

test.each<[Record<string, string>, string | undefined]>([
  [{ HTTPS_PROXY: "gate.invalid:3128" }, "http://gate.invalid:3128/"],
  [{ HTTPS_PROXY: "https://gate.invalid" }, "https://gate.invalid/"],
  [{ HTTP_PROXY: "gate.invalid:3128" }, undefined],
  [{ HTTPS_PROXY: "gate.invalid:3128", NO_PROXY: "other.invalid,.invalid" }, undefined],
])("with %j the proxy for https is %s", async (variables, expected) => {
  setVariables(variables);
  expect((await proxyFor(new URL(`https://${MADE_UP}`)))?.href).toBe(expected);
});

test("the variables count only once a shell has asked for them", async () => {
  vi.stubEnv("HTTPS_PROXY", "gate.invalid:3128");
  expect(await proxyFor(new URL(`https://${MADE_UP}`))).toBeUndefined();
});

test.each([403, 407])("a tunnel that is refused with %d is a 407, and the proxy never sees the key", async (status) => {
  let sent = "";
  const proxy = await startProxy((socket) =>
    socket.on("data", (data) => (sent += data)).write(`HTTP/1.1 ${status} No\r\ncontent-length: 0\r\n\r\n`),
  );
  setVariables({ HTTPS_PROXY: proxy.host });
  const request = { method: "POST", headers: { authorization: "Bearer sk-secret" }, body: "A passage" };
  expect((await httpFetch(`https://${MADE_UP}/v1`, request)).status).toBe(407);
  expect([proxy.seen[0]?.url, proxy.seen[0]?.headers.authorization, sent]).toEqual([`${MADE_UP}:443`, undefined, ""]);
});

test("TLS starts inside an open tunnel, and its failure is not the proxy's", async () => {
  let hello = "";
  const proxy = await startProxy((socket) =>
    socket.once("data", (data) => ((hello = String(data)), socket.destroy())).write("HTTP/1.1 200 OK\r\n\r\n"),
  );
  setVariables({ HTTPS_PROXY: proxy.host });
  await expect(httpFetch(`https://${MADE_UP}`)).rejects.toMatchObject({ code: "ECONNRESET" });
  expect(hello).toContain(MADE_UP);
});

test.each(["http", "https"])("a proxy that is down is named as the cause for %s", async (scheme) => {
  const proxy = await startProxy();
  proxy.close();
  setVariables({ ALL_PROXY: `http://me:secret@${proxy.host}` });
  await expect(httpFetch(`${scheme}://${MADE_UP}`)).rejects.toMatchObject({ code: "PROXY_ECONNREFUSED" });
  const { message } = await errorOf(connectServer({ url: `${scheme}://${MADE_UP}` }, QUICK).chat(asking()));
  expect(message).toMatch(/proxy/i);
  expect(message).not.toContain("secret");
});

test.each([
  ["socks5://127.0.0.1:0", "PROXY_UNSUPPORTED_SCHEME"],
  ["http://no such", "PROXY_INVALID_ADDRESS"],
  ["http://me:50%off@127.0.0.1:0", "PROXY_INVALID_ADDRESS"],
])("%s is refused, and not gone around", async (address, code) => {
  setVariables({ HTTPS_PROXY: address });
  await expect(httpFetch(`https://${MADE_UP}`)).rejects.toMatchObject({ code });
});

test("a request can be cancelled while the proxy is silent", async () => {
  const cancel = new AbortController();
  let isClosed = false;
  const proxy = await startProxy((socket) => {
    socket.on("end", () => (isClosed = true)).resume();
    cancel.abort();
  });
  setVariables({ HTTPS_PROXY: proxy.host });
  await expect(httpFetch(`https://${MADE_UP}`, { signal: cancel.signal })).rejects.toMatchObject({
    name: "AbortError",
  });
  await expect.poll(() => isClosed).toBe(true);
});

test.each([
  ["text/html", "proxy"],
  ["application/json", "key"],
])("without a tunnel, a 403 as %s is a fault of the %s", async (type, fault) => {
  const proxy = createServer((_, response) => response.writeHead(403, { "content-type": type }).end("{}"));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  setVariables({ HTTP_PROXY: `127.0.0.1:${(proxy.address() as AddressInfo).port}` });
  const model = connectServer({ url: `http://${MADE_UP}/v1`, model: "any" }, QUICK);
  expect(await errorOf(model.chat(asking()))).toMatchObject({ fault });
});

test("the password in the editor's own error about its proxy reaches no message", async () => {
  const words = "Failed to establish a socket connection to proxies: PROXY me:hunter2@proxy";
  const connect = vi.spyOn(http.globalAgent, "createConnection");
  connect.mockImplementation((_, done) => void done!(new Error(words), undefined as never));
  onTestFinished(() => connect.mockRestore());
  const url = `http://${(await startProxy()).host}`;
  for (const ask of [
    () => connectServer({ url }, QUICK).chat(asking()),
    () => new RayClient(url).version(),
    () => httpFetch(url),
  ]) {
    const { message } = await ask().then(
      () => new Error("It was answered."),
      (error: Error) => error,
    );
    expect([/proxy/.test(message), /hunter2/.test(message)], message).toEqual([true, false]);
  }
});
