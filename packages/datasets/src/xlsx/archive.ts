/** The zip archive around a workbook. */
import { DataError } from "@quantab/core";
import crc from "crc-32";
import { unzipSync } from "fflate";

/** The most bytes that a workbook may unpack to. */
const UNPACKED_LIMIT = 2 ** 28;
/** The signatures of a zip file's records (PKWARE's APPNOTE, section 4.3). */
const [ENTRY, END, ZIP64_LOCATOR] = [0x02014b50, 0x06054b50, 0x07064b50];

/** The XML of the part at `path`, unpacked and checked; `absent` stands for a part that a workbook may lack. */
export type Parts = (path: string, absent?: string) => string;

export function openArchive(bytes: Uint8Array): Parts {
  // This pass reads the archive's directory, and unpacks nothing.
  const names: string[] = [];
  let unpacked = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      unpacked += originalSize;
      names.push(name);
      return false;
    },
  });
  if (!names.includes("xl/workbook.xml")) {
    throw new DataError("it is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx.", {
      code: "unknown_format",
    });
  }
  if (unpacked > UNPACKED_LIMIT) {
    throw new DataError(
      `it unpacks to more than ${UNPACKED_LIMIT / 2 ** 20} MiB, the limit for xlsx. Save it as CSV.`,
      { code: "file_too_large" },
    );
  }
  const checksums = checksumsOf(bytes, names.length);
  return (path, absent) => {
    const position = names.findLastIndex((name) => name.toLowerCase() === path.toLowerCase());
    if (position < 0 && absent !== undefined) return absent;
    if (position < 0) throw new Error(`${path} is missing`);
    const part = unzipSync(bytes, { filter: ({ name }) => name === names[position] })[names[position]];
    if (crc.buf(part) !== checksums[position]) throw new Error(`${path} fails its checksum`);
    return new TextDecoder().decode(part);
  };
}

/** Each entry's CRC-32, in the directory's order. The library neither checks them nor hands them out. */
function checksumsOf(bytes: Uint8Array, entries: number): number[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [short, long] = [(at: number) => view.getUint16(at, true), (at: number) => view.getUint32(at, true)];
  let end = bytes.length - 22;
  while (long(end) !== END) end--;
  let at = long(end - 20) === ZIP64_LOCATOR ? long(long(end - 12) + 48) : long(end + 16);
  return Array.from({ length: entries }, () => {
    if (long(at) !== ENTRY) throw new Error("its directory is broken");
    const checksum = view.getInt32(at + 16, true);
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
    return checksum;
  });
}
