import { mkdtemp, rm, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { MAX_FILE_BYTES } from "../../../src/core/documents/files";
import { readDocumentFile } from "../../../src/core/documents/read-file";
import { GooseError } from "../../../src/core/errors";

const folder = await mkdtemp(join(tmpdir(), "goose-documents-"));
afterAll(() => rm(folder, { recursive: true }));

async function save(name: string, content: Buffer | string): Promise<string> {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

const TEXT = "The café’s rent is €5.";

test.each([
  ["UTF-8", Buffer.from(TEXT)],
  ["UTF-8 with a mark", Buffer.from(`\ufeff${TEXT}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["UTF-16 without a mark", Buffer.from(TEXT, "utf16le")],
  ["Windows-1252", Buffer.from("The caf\xe9\x92s rent is \x805.", "latin1")],
])("decodes %s", async (_, bytes) => {
  expect(await readDocumentFile(await save("a.TXT", bytes))).toMatchObject({ source: TEXT, document: { text: TEXT } });
});

test.each([
  ["empty.txt", " \n", "is empty"],
  ["binary.txt", Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 3]), "holds binary data"],
  ["russian.txt", Buffer.from("cff0e8e2e5f220ece8f0", "hex"), "Save it as UTF-8"],
  ["shell.html", "<script>go()</script>", "has no text"],
  ["picture.png", "text", ".png files are not supported"],
])("names what is wrong with %s", async (name, content, cause) => {
  const reading = readDocumentFile(await save(name, content));
  await expect(reading).rejects.toThrow(GooseError);
  await expect(reading).rejects.toThrow(cause);
});

test("names a missing file, a folder and a file that is too large", async () => {
  await expect(readDocumentFile(join(folder, "gone.md"))).rejects.toThrow("does not exist");
  await expect(readDocumentFile(folder)).rejects.toThrow("is not a file");
  const large = await save("large.txt", "");
  await truncate(large, MAX_FILE_BYTES + 1);
  await expect(readDocumentFile(large)).rejects.toThrow("51 MB, and the limit is 50 MB");
});
