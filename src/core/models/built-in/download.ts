import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, GooseError, messageOf } from "../../errors";
import { httpFetch } from "../../http";
import type { HubFile } from "./catalogue";

const MAX_REDIRECTS = 5;
/** With doubling pauses: three seconds for a hub that never answered, and a minute once some of the file has come. */
const FRUITLESS_TRIES = { atFirst: 3, later: 7 };

/** The hub would not or could not deliver. Another model may still come. */
export class DownloadError extends GooseError {}

export interface DownloadOptions {
  signal?: AbortSignal;
  /** Called with how much of the file is on disk. */
  onBytes?: (bytes: number) => void;
  /** Throws for an address that must not be contacted. It is asked before every request, redirects included. */
  checkAddress?: (url: string) => void;
  stallMs?: number;
  pauseMs?: number;
}

class Interrupted extends Error {}

export const partOf = (path: string): string => `${path}.part`;

export const sizeOnDisk = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

/** Goes on from where an earlier try stopped. The file gets its name only once its hash is right. */
export async function download(url: string, file: HubFile, path: string, options: DownloadOptions): Promise<void> {
  const part = partOf(path);
  let furthest = await sizeOnDisk(part);
  for (let fruitless = 0, have = furthest; have < file.bytes;) {
    const cause = await fetchRest(url, file, part, have, options).then(
      () => "the connection closed early",
      (error: unknown) => {
        options.signal?.throwIfAborted();
        if (error instanceof Interrupted) return error.message;
        throw error;
      },
    );
    have = await sizeOnDisk(part);
    fruitless = have > furthest ? 0 : fruitless + 1;
    furthest = Math.max(furthest, have);
    if (fruitless >= FRUITLESS_TRIES[furthest > 0 ? "later" : "atFirst"]) throw new DownloadError(cause);
    if (fruitless > 0)
      await sleep((options.pauseMs ?? 1000) * 2 ** (fruitless - 1), undefined, { signal: options.signal });
  }
  if ((await sha256Of(part, options.signal)) !== file.sha256) {
    await rm(part);
    throw new DownloadError(`what arrived as ${file.name} failed its integrity check, and was deleted`);
  }
  await rename(part, path);
}

async function fetchRest(
  url: string,
  file: HubFile,
  part: string,
  have: number,
  options: DownloadOptions,
): Promise<void> {
  const connection = new AbortController();
  const signal = AbortSignal.any([connection.signal, ...(options.signal ? [options.signal] : [])]);
  const watchdog = setTimeout(() => connection.abort(), options.stallMs ?? 60_000);
  const interrupted = (error: unknown): never => {
    if (error instanceof GooseError || error instanceof Interrupted) throw error;
    const cause = connection.signal.aborted ? "no answer" : (codeOf(error) ?? messageOf(error));
    throw new Interrupted(`the connection to ${new URL(url).host} failed (${cause})`);
  };
  try {
    const response = await request(url, have, { ...options, signal }).catch(interrupted);
    // A server may ignore the range and send it all.
    let written = response.status === 206 ? have : 0;
    const reader = (response.body as ReadableStream<Uint8Array> | null)?.getReader();
    const output = await open(part, written > 0 ? "a" : "w");
    try {
      for (let chunk; written <= file.bytes && (chunk = (await reader?.read().catch(interrupted))?.value);) {
        await output.writeFile(chunk);
        watchdog.refresh();
        options.onBytes?.((written += chunk.length));
      }
      await output.sync();
    } finally {
      await output.close();
    }
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

/** The hub sends large files from other hosts. The request holds nothing private, and the hash vouches for the reply. */
async function request(address: string, from: number, { signal, checkAddress }: DownloadOptions): Promise<Response> {
  const headers = { "user-agent": "golden-goose", ...(from > 0 && { range: `bytes=${from}-` }) };
  let url = new URL(address);
  for (let redirects = 0; ; redirects++) {
    checkAddress?.(url.href);
    const response = await httpFetch(url, { headers, signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const { status } = response;
    const location = status < 400 && redirects < MAX_REDIRECTS && response.headers.get("location");
    if (!location)
      throw new (status >= 500 || status === 429 ? Interrupted : DownloadError)(`${url.host} answered ${status}`);
    url = new URL(location, url);
  }
}

async function sha256Of(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), hash, { signal });
  return hash.digest("hex");
}
