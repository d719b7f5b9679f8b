import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";

/** Answers a request itself by returning true. */
type Fault = (request: IncomingMessage, response: ServerResponse) => boolean | void;

/** A model hub that has the files of one folder, under whatever repository is asked for, and refuses all others. */
export async function startHub(folder: string) {
  const hub = { requests: [] as { name: string; from: number }[], fault: undefined as Fault | undefined };
  const server = createServer((request, response) => {
    const name = basename(request.url ?? "");
    const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0);
    hub.requests.push({ name, from });
    if (hub.fault?.(request, response)) return;
    const path = join(folder, name);
    if (!existsSync(path)) return void response.writeHead(403).end();
    response.writeHead(from > 0 ? 206 : 200, { "content-length": statSync(path).size - from });
    const file = createReadStream(path, { start: from });
    file.pipe(response).on("close", () => file.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(hub, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}
