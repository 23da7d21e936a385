// Bounded reading: whole small files, and streams of chunks or lines.

import { HostError, quote } from "./errors.ts";
import type { ByteSource, FileInfo, Files } from "./files.ts";
import { formatSize, KIB, pastLimit } from "./limits.ts";
import { decodeText, encodingOf } from "./text.ts";

const CHUNK_SIZE = 64 * KIB;
const WRONG_FILE = "Check that it is the file that you meant";

/** Yields a source's bytes. Each chunk is only valid until the next one is asked for. */
export function* chunks(source: ByteSource): Generator<Uint8Array> {
  const buffer = new Uint8Array(CHUNK_SIZE);
  for (let count = source.read(buffer); count > 0; count = source.read(buffer)) {
    yield buffer.subarray(0, count);
  }
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/**
 * Reads a source to its end, and refuses one of more than `limit` bytes.
 *
 * @param expected A source of this size is read with no copy.
 */
export function readAll(
  source: ByteSource,
  name: string,
  limit: number,
  expected = CHUNK_SIZE,
): Uint8Array {
  let bytes: Uint8Array = new Uint8Array(expected + 1), size = 0;
  while (true) {
    const count = source.read(bytes.subarray(size));
    if (count === 0) return bytes.subarray(0, size);
    size += count;
    requireSize(name, size, limit);
    if (size === bytes.length) {
      bytes = concatBytes([bytes, new Uint8Array(Math.min(size, limit + 1 - size))]);
    }
  }
}

/** Reads a whole file of at most `limit` bytes. */
export function readBytes(files: Files, path: string, limit: number): Uint8Array {
  using reader = files.open(path);
  requireSize(path, reader.info.size, limit);
  return readAll(reader, path, limit, reader.info.size);
}

function requireSize(name: string, size: number, limit: number): void {
  if (size > limit) throw pastLimit(`The size of ${quote(name)}`, formatSize(limit), WRONG_FILE);
}

/** Reads a whole text file of at most `limit` bytes, as `decodeText` does. */
export function readText(files: Files, path: string, limit: number): string {
  return decodeText(readBytes(files, path, limit), path);
}

/**
 * Decodes a stream of UTF-8 or UTF-16, without its BOM. Invalid bytes become U+FFFD.
 *
 * @param choose Makes another decoder, from the first four or more bytes.
 */
export function* decodeChunks(
  source: Iterable<Uint8Array>,
  choose: (start: Uint8Array) => TextDecoder = (start) => new TextDecoder(encodingOf(start)),
): Generator<string> {
  let decoder: TextDecoder | undefined;
  let start: Uint8Array = new Uint8Array();
  for (const chunk of source) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
    } else if ((start = concatBytes([start, chunk])).length >= 4) {
      decoder = choose(start);
      yield decoder.decode(start, { stream: true });
    }
  }
  yield decoder ? decoder.decode() : choose(start).decode(start);
}

export interface Line {
  /** Without its `\n` or `\r\n`. */
  text: string;
  /** Counted from 1. */
  number: number;
  /** False only for a last line that no newline ends. */
  terminated: boolean;
}

/** Splits a stream into lines, and refuses one of more than `limit` characters. */
export function* lines(source: Iterable<Uint8Array>, name: string, limit: number): Generator<Line> {
  for (const line of linesUpTo(source, limit)) {
    if ("text" in line) yield line;
    else throw pastLimit(`Line ${line.tooLong} of ${quote(name)}`, formatSize(limit), WRONG_FILE);
  }
}

/** As `lines`, but gives the number of a line as soon as it is too long, and skips the rest of it. */
export function* linesUpTo(
  source: Iterable<Uint8Array>,
  limit: number,
): Generator<Line | { tooLong: number }> {
  let pending: string | undefined = "", number = 1;
  for (const text of decodeChunks(source)) {
    for (let from = 0, end = 0;; from = end + 1) {
      end = text.indexOf("\n", from);
      if (pending !== undefined) pending += text.slice(from, end < 0 ? undefined : end);
      if (pending !== undefined && pending.length > limit) {
        pending = undefined;
        yield { tooLong: number };
      }
      if (end < 0) break;
      if (pending !== undefined) {
        yield {
          text: pending.endsWith("\r") ? pending.slice(0, -1) : pending,
          number,
          terminated: true,
        };
      }
      pending = "";
      number++;
    }
  }
  if (pending) yield { text: pending, number, terminated: false };
}

/** What a link leads to, or `undefined` if it dangles or loops and so hides nothing. */
export function statThroughLink(files: Files, path: string): FileInfo | undefined {
  try {
    return files.stat(path);
  } catch (error) {
    if (error instanceof HostError && error.errno === "ELOOP") return undefined;
    throw error;
  }
}
