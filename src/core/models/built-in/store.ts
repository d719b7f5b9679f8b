import { existsSync } from "node:fs";
import { mkdir, open, rename, rm, statfs } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { codeOf, GooseError, messageOf } from "../../errors";
import { expandHome } from "../../home";
import { isOnThisMachine } from "../../this-machine";
import { ModelError } from "../chat";
import { CATALOGUE, describeSize, downloadSize, type HubFile, type Offer, offerNamed } from "./catalogue";
import { download, DownloadError, type DownloadOptions, partOf, sizeOnDisk } from "./download";

const HUB = "https://huggingface.co";
const STALE_LOCK_MS = 10_000;
/** A converted model is a little over half the size of its originals. */
const CONVERSION_ROOM = 1.6;

type Environment = Record<string, string | undefined>;

export interface ModelFile {
  /** What rows record. */
  name: string;
  path: string;
}

export interface InstallOptions extends Omit<DownloadOptions, "onBytes" | "checkAddress"> {
  /** Called with words for the user, whenever they change, and the share done. */
  onProgress?: (message: string, share: number) => void;
}

/** The downloaded models, which the editor and the command line share. */
export class ModelStore {
  readonly folder: string;
  readonly hub: string;

  /** `localOnlyRule` names the setting or flag, if there is one, that forbids other machines. */
  constructor(
    env: Environment,
    private readonly localOnlyRule?: string,
  ) {
    this.folder = resolve(env.GOLDEN_GOOSE_MODELS || join(cacheFolder(env), "golden-goose", "built-in"));
    this.hub = (env.HF_ENDPOINT || HUB).replace(/\/+$/, "");
  }

  fileOf({ id }: Offer): ModelFile {
    return { name: id, path: join(this.folder, `${id}.gguf`) };
  }

  urlOf({ repository, revision }: Pick<Offer, "repository" | "revision">, { name }: HubFile): string {
    return `${this.hub}/${repository}/resolve/${revision}/${name}`;
  }

  has(offer: Offer): boolean {
    return existsSync(this.fileOf(offer).path);
  }

  describeState(offer: Offer): string {
    return this.has(offer) ? "downloaded" : `${describeSize(downloadSize(offer))} to download`;
  }

  /** The one named, or else the best that is here. Undefined when it would have to be downloaded. */
  async find(choice?: string): Promise<ModelFile | undefined> {
    const named = choice ? await resolveChoice(choice) : undefined;
    if (named && "path" in named) return named;
    const offer = (named ? [named] : CATALOGUE).find((each) => this.has(each));
    return offer && this.fileOf(offer);
  }

  assertMayDownload(url = this.hub): void {
    if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      throw new GooseError("The variable HF_ENDPOINT is not a web address. Correct it, or remove it.");
    }
    if (!this.localOnlyRule || isOnThisMachine(url)) return;
    throw new GooseError(
      `The built-in model comes from ${new URL(url).host}, and ${this.localOnlyRule} allows no other machine. Lift ` +
        "that rule for the download, which sends none of your text, or choose a model file that you have.",
    );
  }

  async install(offer: Offer, options: InstallOptions = {}): Promise<ModelFile> {
    try {
      await mkdir(this.folder, { recursive: true });
      const release = await this.waitForTurn(offer, options);
      try {
        if (!this.has(offer)) await this.fetch(offer, options);
      } finally {
        await release().catch(() => undefined);
      }
      return this.fileOf(offer);
    } catch (error) {
      options.signal?.throwIfAborted();
      if (error instanceof DownloadError)
        throw new DownloadError(`${offer.title} could not be downloaded: ${error.message}.`);
      if (!codeOf(error)) throw error;
      const advice = "Make room there, or name another folder in the variable GOLDEN_GOOSE_MODELS.";
      throw new GooseError(`${offer.title} could not be saved in ${this.folder} (${messageOf(error)}). ${advice}`);
    }
  }

  /** A download that was left unfinished goes too. */
  async remove(offer: Offer): Promise<void> {
    for (const path of [this.fileOf(offer).path, this.stagingOf(offer)])
      await rm(path, { recursive: true, force: true });
  }

  private stagingOf({ id }: Offer): string {
    return join(this.folder, `${id}.download`);
  }

  private async waitForTurn(offer: Offer, { signal, onProgress }: InstallOptions): Promise<() => Promise<void>> {
    // A lock lost while the laptop slept costs at worst a failed integrity check.
    const settings = { realpath: false, stale: STALE_LOCK_MS, onCompromised: () => undefined };
    for (let tries = 0; ; tries++) {
      try {
        return await lock(this.fileOf(offer).path, settings);
      } catch (error) {
        if (codeOf(error) !== "ELOCKED") throw error;
      }
      if (tries === 0) onProgress?.("Waiting for another window or command that is downloading it", 0);
      await sleep(500, undefined, { signal });
    }
  }

  private async fetch(offer: Offer, options: InstallOptions): Promise<void> {
    const staging = this.stagingOf(offer);
    const ready = offer.files.find(({ name }) => name.endsWith(".gguf"));
    const total = downloadSize(offer);
    await mkdir(staging, { recursive: true });
    await this.assertRoom(offer, ready ? total : total * CONVERSION_ROOM);

    let [finished, percent] = [0, -1];
    const onBytes = (bytes: number): void => {
      const share = Math.min(1, (finished + bytes) / total);
      if (Math.floor(100 * share) === percent) return;
      percent = Math.floor(100 * share);
      options.onProgress?.(share < 1 ? `${percent}% of ${describeSize(total)}` : "Checking the download", share);
    };
    const checkAddress = (url: string): void => this.assertMayDownload(url);
    for (const file of offer.files) {
      const path = join(staging, file.name);
      if (!existsSync(path)) await download(this.urlOf(offer, file), file, path, { ...options, onBytes, checkAddress });
      finished += file.bytes;
    }
    const result = join(staging, ready?.name ?? "converted.gguf");
    if (!ready) {
      options.onProgress?.("Preparing the model", 1);
      await (await import("./convert/smollm")).convertSmolLM(staging, result, options.signal);
    }
    await rename(result, this.fileOf(offer).path);
    await rm(staging, { recursive: true });
  }

  private async assertRoom(offer: Offer, inAll: number): Promise<void> {
    const paths = offer.files.map(({ name }) => join(this.stagingOf(offer), name));
    const sizes = await Promise.all([...paths, ...paths.map(partOf)].map(sizeOnDisk));
    const needed = sizes.reduce((left, size) => left - size, inAll);
    const { bavail, bsize } = await statfs(this.folder);
    if (bavail * bsize >= needed) return;
    throw new DownloadError(
      `it needs ${describeSize(needed)} in ${this.folder}, where ${describeSize(bavail * bsize)} is free`,
    );
  }
}

function cacheFolder(env: Environment): string {
  if (process.platform === "win32") return env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  return env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

/** What the user named: a model of the catalogue, or a file of their own. */
export async function resolveChoice(choice: string): Promise<Offer | ModelFile> {
  const offer = offerNamed(choice);
  if (offer) return offer;
  const path = resolve(expandHome(choice));
  const handle = await open(path).catch(() => undefined);
  if (!handle) {
    const ids = CATALOGUE.map(({ id }) => id).join(", ");
    throw new ModelError("model", `"${choice}" is neither a built-in model (${ids}) nor a file that can be read.`);
  }
  const opening = await handle.read(Buffer.alloc(4), 0, 4, 0).catch(() => undefined);
  await handle.close();
  if (opening?.buffer.toString() === "GGUF") return { name: basename(path).replace(/\.gguf$/i, ""), path };
  throw new ModelError("model", `${path} is not a model in the GGUF format. Choose a file whose name ends in .gguf.`);
}
