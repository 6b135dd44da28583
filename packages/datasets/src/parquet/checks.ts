/** What a Parquet file can prove of itself, and the library does not look at. */
import crc from "crc-32";
import type { ColumnMetaData, FileMetaData } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";

/** "PAR1" at both ends, and the footer's length. */
const FRAME_BYTES = 12;

/** Throws if the footer's counts of rows disagree, or a page fails its checksum. */
export function checkParquet(file: ArrayBuffer, metadata: FileMetaData): void {
  const { row_groups: groups, num_rows: claimed, metadata_length: footerBytes } = metadata;
  const rows = groups.reduce((sum, group) => sum + group.num_rows, 0n);
  if (rows !== claimed) throw new Error(`its footer claims ${claimed} rows, but its row groups hold ${rows}`);
  if (groups.length === 0 && file.byteLength > footerBytes + FRAME_BYTES) {
    throw new Error("its footer claims no rows, but it holds data");
  }
  for (const group of groups) {
    for (const { meta_data: column } of group.columns) {
      if (!column) continue;
      if (group.num_rows === 0n && column.num_values > 0n) {
        throw new Error("its footer claims no rows for a row group that holds values");
      }
      if (column.num_values > 0n) checkPages(file, column);
    }
  }
}

function checkPages(file: ArrayBuffer, column: ColumnMetaData): void {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const length = Math.min(Number(column.total_compressed_size), file.byteLength - start);
  const reader = { view: new DataView(file, start, length), offset: 0 };
  while (reader.offset < length - 1) {
    const { crc: checksum, compressed_page_size: size } = parquetHeader(reader);
    const page = new Uint8Array(file, start + reader.offset, size);
    if (checksum !== undefined && crc.buf(page) !== checksum) {
      throw new Error(
        `a page of column ${JSON.stringify(column.path_in_schema.join("."))} fails its checksum`,
      );
    }
    reader.offset += page.length;
  }
}
