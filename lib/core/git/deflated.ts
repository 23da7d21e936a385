// The zlib streams that hold git's objects. Nothing says where one ends.

import { type Damaged, readAt } from "../bytes.ts";
import type { Codecs } from "../codecs.ts";
import type { Reader } from "../files.ts";

/** Enough for deflate's largest table of codes, and then for an object's header. */
const START_SIZE = 512;
const MAX_EXPANSION = 1032;

/** Inflates a stream that must give `size` bytes. */
export function inflateWhole(
  codecs: Codecs,
  reader: Reader,
  { offset, size }: { offset: number; size: number },
  damaged: Damaged,
): Uint8Array {
  // Deflate adds at most an eighth to what it cannot shrink.
  const stored = readAt(reader, offset, size + Math.ceil(size / 4) + START_SIZE);
  const content = codecs.inflate(stored, size, "zlib");
  if (content?.length !== size) throw damaged("an object does not inflate to its stated size");
  return content;
}

/** Inflates as much of a stream as holds a header. */
export function inflateStart(
  codecs: Codecs,
  reader: Reader,
  offset: number,
  damaged: Damaged,
): Uint8Array {
  const start = codecs.inflate(
    readAt(reader, offset, START_SIZE),
    START_SIZE * MAX_EXPANSION,
    "zlib",
  );
  if (!start) throw damaged("an object does not inflate");
  return start;
}
