/** Parquet, a column at a time. */
import { DataError, isQuantabError, type Table } from "@quantab/core";
import { ColumnBuilder, checkTableSize } from "@quantab/core/rows";
import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { decompressLz4Raw, compressors as standard } from "hyparquet-compressors";

const compressors: typeof standard = {
  ...standard,
  // The library fails on the empty page that pyarrow writes where a column is all gaps.
  LZ4_RAW: (input, length) => (length === 0 ? new Uint8Array() : decompressLz4Raw(input, length)),
};

/** The columns of a Parquet file, without the index that pandas may have added. */
export async function readParquet(file: ArrayBuffer): Promise<Table> {
  try {
    const metadata = parquetMetadata(file);
    const rows = Number(metadata.num_rows);
    const names = parquetSchema(metadata)
      .children.map((child) => child.element.name)
      .filter((name) => !/^__index_level_\d+__$/.test(name));
    checkTableSize(rows, names.length);
    const builders = new Map(names.map((name) => [name, new ColumnBuilder(name, rows)]));
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      // Decoded cells are boxed, so only a few million are held at once.
      const stride = Math.ceil(2 ** 21 / (rowEnd - rowStart + 1));
      for (let at = 0; at < names.length; at += stride) {
        const chunks: { columnName: string; columnData: ArrayLike<unknown>; rowStart: number }[] = [];
        const columns = names.slice(at, at + stride);
        await parquetRead({
          file,
          metadata,
          compressors,
          columns,
          rowStart,
          rowEnd,
          onChunk: (c) => chunks.push(c),
        });
        for (const { columnName, columnData, rowStart: first } of chunks) {
          const builder = builders.get(columnName);
          for (let i = 0; i < columnData.length; i++) builder?.set(first + i, columnData[i]);
        }
      }
      rowStart = rowEnd;
    }
    return { rows, columns: [...builders.values()].map((builder) => builder.finish(rows)) };
  } catch (error) {
    if (isQuantabError(error)) throw error;
    const message = `it is a damaged or unsupported Parquet file (${(error as Error).message}). Write it again.`;
    throw new DataError(message, { code: "bad_parquet" }, { cause: error });
  }
}
