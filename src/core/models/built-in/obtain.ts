import type { Offer } from "./catalogue";
import { DownloadError } from "./download";
import type { ModelFile } from "./store";

export interface Downloader {
  /** Says how large it is, and why the one before did not come. Throws when the user declines. */
  agree(offer: Offer, lastFailure?: string): Promise<void>;
  install(offer: Offer): Promise<ModelFile>;
}

/** The first of these models that can be downloaded. */
export async function obtainFirst(offers: readonly Offer[], downloader: Downloader): Promise<ModelFile> {
  let failure: string | undefined;
  for (const offer of offers) {
    await downloader.agree(offer, failure);
    try {
      return await downloader.install(offer);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      failure = error.message;
    }
  }
  throw new DownloadError(
    `${failure} Try again to go on from where it stopped, or use a GGUF model file or a model server.`,
  );
}
