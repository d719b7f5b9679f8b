import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { request as forward } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { scratchFolder } from "./process";

/** Serves `target` under a path, with a self-signed certificate. `timesOut` picks the replies that become a 504. */
export async function startTlsProxy(target: string, prefix: string, timesOut?: (route: string) => boolean) {
  const folder = scratchFolder("proxy");
  const [keyFile, certificateFile] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", keyFile, "-out", certificateFile], { stdio: "pipe" });

  const server = createServer({ key: readFileSync(keyFile), cert: readFileSync(certificateFile) }, (asked, answer) => {
    if (!asked.url?.startsWith(`${prefix}/`)) return void answer.writeHead(404).end("<html>Not found</html>");
    const path = asked.url.slice(prefix.length);
    const upstream = forward(target + path, { method: asked.method, headers: asked.headers }, (reply) => {
      if (!timesOut?.(`${asked.method} ${path}`)) return reply.pipe(answer.writeHead(reply.statusCode!, reply.headers));
      reply.resume();
      answer.writeHead(504).end("<html>Gateway time-out</html>");
    });
    asked.pipe(upstream.on("error", () => answer.writeHead(502).end()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function close(): void {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  }
  return { url: `https://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`, certificateFile, close };
}
