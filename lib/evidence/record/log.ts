// Takes in the command's log, from a file or from standard input.

import { sha256Hex } from "../../core/digest.ts";
import { quote } from "../../core/errors.ts";
import type { ByteSource } from "../../core/files.ts";
import type { Host } from "../../core/host.ts";
import { formatSize, pastLimit } from "../../core/limits.ts";
import { join, resolve } from "../../core/paths.ts";
import { chunks, concatBytes } from "../../core/read.ts";
import { utf8 } from "../../core/text.ts";
import { replaceFile } from "../../core/write.ts";
import { LOG, MAX_LOG_SIZE } from "./model.ts";

const STDIN = "/dev/stdin";

export interface Log {
  /** The absolute path, or null for no file. */
  source: string | null;
  bytes: Uint8Array;
  /** Greater than the length of `bytes` when only the end was kept. */
  size: number;
  /** Known for a file only. */
  mtime?: number;
}

/** A log that was never a file. Only its end is kept if it is long. */
export function logOfText(text: string): Log {
  const bytes = utf8(text);
  return { source: null, bytes: bytes.subarray(-MAX_LOG_SIZE), size: bytes.length };
}

export function takeLog(host: Host, path: string | undefined, tail: boolean): Log {
  if (path === undefined) return logOfText("");
  if (path === "/dev/null") return { ...takeLog(host, undefined, tail), source: path };
  if (path === "-" || path === STDIN) {
    return { source: STDIN, ...readEnd(host.stdin, "standard input", tail, 0) };
  }
  using reader = host.open(path);
  const skipped = Math.max(0, reader.info.size - MAX_LOG_SIZE);
  reader.seek(skipped);
  const source = resolve(host.cwd(), path);
  return { source, mtime: reader.info.mtime, ...readEnd(reader, path, tail, skipped) };
}

function readEnd(
  source: ByteSource,
  name: string,
  tail: boolean,
  skipped: number,
): Pick<Log, "bytes" | "size"> {
  let parts: Uint8Array[] = [], held = 0, size = skipped;
  const end = (): Uint8Array => concatBytes(parts).subarray(-MAX_LOG_SIZE);
  for (const chunk of chunks(source)) {
    if ((size += chunk.length) > MAX_LOG_SIZE && !tail) {
      const remedy = "Add --log-tail to store its end. The record is still open";
      throw pastLimit(`The size of the log ${quote(name)}`, formatSize(MAX_LOG_SIZE), remedy);
    }
    parts.push(chunk.slice());
    if ((held += chunk.length) > 2 * MAX_LOG_SIZE) [parts, held] = [[end()], MAX_LOG_SIZE];
  }
  return { bytes: end(), size };
}

/**
 * Copies a `command.log` that the stored log is about to replace, unless the two are the same.
 *
 * The copy is named for its content, so repeating a killed `finish` makes no second one.
 */
export function keepDisplacedLog(host: Host, folder: string, storedSha256: string): void {
  const path = join(folder, LOG), info = host.stat(path);
  if (info?.kind !== "file" || info.size === 0) return;
  using reader = host.open(path);
  const sha256 = sha256Hex(host, chunks(reader));
  if (sha256 === storedSha256) return;
  reader.seek(0);
  replaceFile(host, join(folder, `command-${sha256.slice(0, 12)}.log`), chunks(reader));
}
