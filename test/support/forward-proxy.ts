import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";

/** A network's proxy, which knows one name and takes it to a test's own server. It goes nowhere else. */
export async function startForwardProxy(name: string, target: string) {
  const paths: string[] = [];
  const server = createServer((asked, answer) => {
    const { host, pathname } = new URL(asked.url!, "http://unknown");
    if (host !== name) return void answer.writeHead(403).end();
    paths.push(pathname);
    const onward = request(new URL(pathname, target), { method: asked.method, headers: asked.headers }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode!, reply.headers)),
    );
    asked.pipe(onward.on("error", () => answer.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    paths,
    close: () => server.close().closeAllConnections(),
  };
}
