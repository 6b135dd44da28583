/** Streams of bytes and of text. */
import { DataError } from "@quantab/core";

/** The most characters in one line of CSV or JSON Lines. */
export const LINE_LIMIT = 2 ** 23;

/** Takes pieces from a stream until they are `length` long, and returns them with the stream from its start. */
export async function peek<Piece extends { length: number }>(
  stream: AsyncGenerator<Piece>,
  length: number,
): Promise<{ first: Piece[]; all: AsyncGenerator<Piece> }> {
  const first: Piece[] = [];
  for (let taken = 0; taken < length; ) {
    const next = await stream.next();
    if (next.done) break;
    first.push(next.value);
    taken += next.value.length;
  }
  async function* all(): AsyncGenerator<Piece> {
    yield* first;
    yield* stream;
  }
  return { first, all: all() };
}

/** UTF-8, or UTF-16 where `signature` starts with its byte-order mark. Every line ends in "\n". */
export async function* decodeText(
  blocks: AsyncIterable<Uint8Array>,
  signature: string,
  given?: string,
): AsyncGenerator<string> {
  const encoding =
    given ?? { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" }[signature.slice(0, 2)] ?? "utf-8";
  const decoder = new TextDecoder(encoding, { fatal: true });
  const notText = (): DataError =>
    new DataError(
      "it is not UTF-8 text, Parquet or xlsx. If it comes from a spreadsheet, save it as CSV UTF-8.",
      {
        code: "not_text",
      },
    );
  const decode = (block?: Uint8Array): string => {
    try {
      return decoder.decode(block, { stream: block !== undefined });
    } catch {
      throw notText();
    }
  };
  let afterReturn = false;
  for await (const block of blocks) {
    const text = decode(block);
    if (text.includes("\0")) throw notText();
    yield (afterReturn && text.startsWith("\n") ? text.slice(1) : text).replace(/\r\n?/g, "\n");
    if (text) afterReturn = text.endsWith("\r");
  }
  yield decode();
}

/** The error for a file with nothing in it. */
export function emptyFile(): DataError {
  return new DataError("it is empty. A table needs a header and rows.", { code: "empty_file" });
}
