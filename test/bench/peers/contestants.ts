import { existsSync, readdirSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { rigsFolder } from "../../rigs/process";
import type { ChatBody } from "../../support/model-dialects";
import { BUILT_CLI } from "../child-cost";
import { expectTasks, passageIn, writeBook } from "../simulated-author";
import { startSimulatedServer } from "../simulated-server";
import { costOfGroup, type GroupCost } from "./group-cost";

export const OURS = "golden-goose";
const DRIVERS = { "data-designer": "run_data_designer.py", curator: "run_curator.py", distilabel: "run_distilabel.py" };
export type Contestant = typeof OURS | keyof typeof DRIVERS;

export interface Tuning {
  concurrency: number;
  /** Data Designer's row groups at a time, or distilabel's replicas. */
  workers?: number;
}

export interface Work {
  folder: string;
  count: number;
  book: string;
  prompts: string;
  request: object;
}

export interface Outcome extends GroupCost {
  tasksPerSecond: number;
}

const pythonOf = (peer: string): string => join(rigsFolder, "peers", peer, "bin", "python");

/** Nothing else of the environment is passed on, so that no key or proxy is. */
function offline(home: string): NodeJS.ProcessEnv {
  // Two of the peers would download a tokeniser, of which LiteLLM carries a copy.
  const library = join(rigsFolder, "peers", "curator", "lib");
  const tokenisers = "site-packages/litellm/litellm_core_utils/tokenizers";
  return {
    PATH: process.env.PATH,
    HOME: home,
    PYTHONDONTWRITEBYTECODE: "1",
    TIKTOKEN_CACHE_DIR: join(library, readdirSync(library)[0] ?? "", tokenisers),
    HF_HUB_OFFLINE: "1",
    HF_HUB_DISABLE_TELEMETRY: "1",
    NEMO_TELEMETRY_ENABLED: "false",
    TELEMETRY_ENABLED: "false",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    CURATOR_DISABLE_RICH_DISPLAY: "1",
  };
}

/** A book for us, and for the peers the very requests that we make of it, so that they need not read or cut it. */
export async function prepareWork(folder: string, count: number): Promise<Work> {
  if (!Object.keys(DRIVERS).every((peer) => existsSync(pythonOf(peer))))
    throw new Error("The peers are not installed. Run scripts/rigs/peers.sh");
  const [book, prompts] = [join(folder, `${count}.md`), join(folder, `${count}.jsonl`)];
  await writeBook(book, count);
  const bodies: ChatBody[] = [];
  const work = { folder, count, book, prompts, request: {} };
  await compete(OURS, { concurrency: 64 }, work, 1, (body) => bodies.push(body));
  const rows = bodies.map(({ messages }) => messages.at(-1)?.content ?? "");
  await writeFile(
    prompts,
    rows.map((prompt) => `${JSON.stringify({ prompt, passage: passageIn(prompt) })}\n`),
  );
  const [{ messages, response_format, max_tokens, temperature, top_p }] = bodies as [ChatBody];
  return { ...work, request: { system: messages[0]?.content, response_format, max_tokens, temperature, top_p } };
}

export async function compete(
  name: Contestant,
  { concurrency, workers = 1 }: Tuning,
  { folder, count, book, prompts, request }: Work,
  meanMs: number,
  onRequest?: (body: ChatBody) => void,
): Promise<Outcome> {
  const home = await mkdtemp(join(folder, "run-"));
  const out = join(home, "tasks.goose.jsonl");
  const server = await startSimulatedServer({ meanMs, whenFull: "queues", onRequest });
  const { url } = server;
  const flags = ["--recipe", "paper", "--accept", "--concurrency", String(concurrency)];
  const job = JSON.stringify({ url, prompts, count, request, out, concurrency, workers });
  const command =
    name === OURS
      ? [process.execPath, BUILT_CLI, "generate", book, "--dataset", out, "--server", url, ...flags]
      : [pythonOf(name), join(__dirname, DRIVERS[name]), job];
  try {
    const cost = await costOfGroup(command, home, offline(home));
    await expectTasks(out, count);
    return { ...cost, tasksPerSecond: count / server.load.seconds };
  } finally {
    server.close();
    await rm(home, { recursive: true });
  }
}
