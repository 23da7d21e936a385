// gzip through the Web's streams. Their header holds no name and no time.

import type { Damaged } from "../bytes.ts";
import type { WaybillError } from "../errors.ts";
import { KIB } from "../limits.ts";

/** Deflate can expand a thousandfold, so small steps keep a bomb's output in bounds. */
const INFLATE_STEP = 8 * KIB;

export function isGzip(start: Uint8Array): boolean {
  return start[0] === 0x1f && start[1] === 0x8b;
}

/** The source may reuse its buffers. What it throws is thrown from here. */
export function gzip(source: Iterable<Uint8Array>): Promise<Uint8Array[]> {
  return Array.fromAsync(streamOf(source).pipeThrough(new CompressionStream("gzip")));
}

/** Refuses more output than `limit.size`, a wrong checksum, and anything after the stream. */
export async function* gunzip(
  source: Iterable<Uint8Array>,
  damaged: Damaged,
  limit: { size: number; error(): WaybillError },
): AsyncGenerator<Uint8Array> {
  function* steps(): Generator<Uint8Array> {
    for (const bytes of source) {
      for (let at = 0; at < bytes.length; at += INFLATE_STEP) {
        yield bytes.subarray(at, at + INFLATE_STEP);
      }
    }
  }
  let size = 0;
  try {
    for await (const chunk of streamOf(steps()).pipeThrough(new DecompressionStream("gzip"))) {
      if ((size += chunk.length) > limit.size) throw limit.error();
      yield chunk;
    }
  } catch (error) {
    throw error instanceof TypeError ? damaged("its gzip stream is cut or corrupt") : error;
  }
}

function streamOf(source: Iterable<Uint8Array>): ReadableStream<BufferSource> {
  function* copies(): Generator<BufferSource> {
    for (const bytes of source) if (bytes.length > 0) yield bytes.slice();
  }
  return ReadableStream.from(copies());
}
