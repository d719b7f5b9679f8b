import { open } from "node:fs/promises";
import { type AsyncBuffer, parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { GooseError, messageOf } from "../../errors";
import { MEGABYTE } from "../files";
import { chooseColumns, flatten, type NamedColumns, noColumns, type RawRecord } from "./columns";

/** A row group is the least that can be read at once. Only the wanted columns count. */
const MAX_GROUP_BYTES = 1024 * MEGABYTE;

export async function* readParquet(path: string, named: NamedColumns): AsyncGenerator<RawRecord> {
  const handle = await open(path);
  try {
    const { size } = await handle.stat();
    const file: AsyncBuffer = {
      byteLength: size,
      async slice(start, end = size) {
        const bytes = new Uint8Array(Math.min(end, size) - Math.max(start, 0));
        await handle.read(bytes, 0, bytes.length, Math.max(start, 0));
        return bytes.buffer;
      },
    };
    if (Buffer.from(await file.slice(size - 4)).toString("latin1") === "PARE") {
      throw new GooseError("The file is encrypted. Save a copy without encryption.");
    }
    yield* rowsOf(file, named);
  } finally {
    await handle.close();
  }
}

async function* rowsOf(file: AsyncBuffer, named: NamedColumns): AsyncGenerator<RawRecord> {
  const metadata = await parquetMetadataAsync(file).catch(corrupt);
  const owners = new Map(
    parquetSchema(metadata).children.flatMap(({ element: { name, converted_type, logical_type }, children }) => {
      const isObject = children.length > 0 && !converted_type && !logical_type;
      return (isObject ? children.map(({ element }) => `${name}.${element.name}`) : [name]).map((each) => [each, name]);
    }),
  );
  const names = [...owners.keys()];
  const columns = chooseColumns(names, named);
  if (!columns) throw noColumns(names, named);
  const wanted = [...new Set(Object.values(columns).flatMap((name) => owners.get(name) ?? []))];

  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const size = group.columns
      .filter(({ meta_data }) => wanted.includes(meta_data?.path_in_schema[0] ?? ""))
      .reduce((sum, { meta_data }) => sum + Number(meta_data?.total_uncompressed_size), 0);
    if (size > MAX_GROUP_BYTES) {
      throw new GooseError(
        `A row group unpacks to ${Math.ceil(size / MEGABYTE)} MB, and the limit is ${MAX_GROUP_BYTES / MEGABYTE} MB. Write the file with smaller row groups.`,
      );
    }
    const rowEnd = rowStart + Number(group.num_rows);
    const rows = await parquetReadObjects({ file, metadata, compressors, columns: wanted, rowStart, rowEnd }).catch(
      corrupt,
    );
    for (const row of rows) yield { place: `row ${++rowStart}`, columns, row: flatten(row) };
  }
}

function corrupt(cause: unknown): never {
  throw new GooseError(`The file is corrupt, cut short, or not Parquet (${messageOf(cause)}). Get a new copy of it.`, {
    cause,
  });
}
