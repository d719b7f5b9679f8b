import { createHash } from "node:crypto";
import { Zip, ZipDeflate } from "fflate";

// Zip stores local time, so a local date gives the same bytes in every time zone.
const TIMESTAMP = new Date(2020, 0, 1);

export interface Upload {
  /** Made from the content: Ray reuses any package whose name it has seen. */
  name: string;
  zip: Uint8Array;
}

/** A zip that is compressed as it is written, so that only its compressed bytes are ever in memory. */
export class Archive {
  size = 0;
  private entry?: ZipDeflate;
  private readonly chunks: Uint8Array[] = [];
  private readonly zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.chunks.push(chunk);
    this.size += chunk.length;
  });

  /** A file's pieces must follow one another. */
  append(name: string, text: string): void {
    if (this.entry?.filename !== name) {
      this.closeEntry();
      this.entry = new ZipDeflate(name);
      this.entry.mtime = TIMESTAMP;
      this.zip.add(this.entry);
    }
    this.entry.push(Buffer.from(text));
  }

  finish(): Upload {
    this.closeEntry();
    this.zip.end();
    const zip = Buffer.concat(this.chunks);
    return { name: `_ray_pkg_${createHash("sha1").update(zip).digest("hex")}.zip`, zip };
  }

  private closeEntry(): void {
    this.entry?.push(new Uint8Array(), true);
  }
}
