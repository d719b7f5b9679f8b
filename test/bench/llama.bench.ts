import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { RECIPES } from "../../src/core/task/row";
import { startLlamaServer } from "../rigs/llama";
import { BUILT_CLI, costOfNode } from "./child-cost";
import type { Benchmark } from "./figure";
import { sharedCases } from "./shared-cases";

/** Passes everything on to llama-server, and adds up the counts that it gives at the end of each answer. */
async function startCounter(target: string) {
  const counts = { requests: 0, cached: 0, read: 0, written: 0 };
  const server = createServer((asked, answer) => {
    const upstream = forward(new URL(asked.url ?? "", target), { method: asked.method, headers: asked.headers });
    upstream.on("error", () => answer.destroy());
    answer.on("close", () => upstream.destroy());
    upstream.on("response", (reply) => {
      let body = "";
      reply.on("data", (chunk) => {
        const timings = /"timings":(\{[^}]*\})/.exec((body += chunk))?.[1];
        if (!timings) return;
        const { cache_n, prompt_n, predicted_n } = JSON.parse(timings);
        body = "";
        counts.requests++;
        counts.cached += cache_n;
        counts.read += prompt_n;
        counts.written += predicted_n;
      });
      reply.pipe(answer.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    asked.pipe(upstream);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, counts, close: () => server.close().closeAllConnections() };
}

/** Both recipes with default settings, each on a fresh llama-server with one slot, on the shortest shared passages. */
const llama: Benchmark = async function* ({ quick, scratch }) {
  const passages = sharedCases<{ passage: string }>("pivots.jsonl")
    .sort((a, b) => a.passage.length - b.passage.length)
    .slice(0, quick ? 2 : 4);
  const records = join(scratch, "passages.jsonl");
  writeFileSync(records, passages.map(({ passage }) => `${JSON.stringify({ text: passage })}\n`).join(""));
  const written: Record<string, number> = {};

  for (const recipe of RECIPES) {
    const server = await startLlamaServer();
    const { url, counts, close } = await startCounter(server.url);
    const dataset = join(scratch, `${recipe}.goose.jsonl`);
    const flags = ["--dataset", dataset, "--server", url, "--recipe", recipe, "--accept", "--seed", "1"];
    const { wallSeconds } = await costOfNode([BUILT_CLI, "generate", records, ...flags], { exitCodes: [0, 2] })
      .finally(close)
      .finally(server.stop);
    const tasks = existsSync(dataset) ? readFileSync(dataset, "utf8").split("\n").length - 1 : 0;
    written[recipe] = counts.written;
    yield {
      what: `Tasks from ${server.model}, ${recipe}`,
      value: (60 * tasks) / wallSeconds,
      unit: "a minute",
      detail: `${tasks} from ${passages.length} passages in ${wallSeconds.toFixed(0)} s and ${counts.requests} requests`,
    };
    yield {
      what: `Prompt tokens found in the server's cache, ${recipe}`,
      value: (100 * counts.cached) / (counts.cached + counts.read),
      unit: "%",
      detail: `${counts.cached} of ${counts.cached + counts.read}, the cold first request and all retries included`,
    };
  }
  yield {
    what: "Output tokens by the server's count, paper over balanced",
    value: written.paper / written.balanced,
    unit: "times",
    detail: `${written.paper} and ${written.balanced}, retries and failed passages included`,
  };
};

export default llama;
