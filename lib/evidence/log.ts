// Takes in the command's log, from a file or from standard input.

import { quote } from "../core/errors.ts";
import type { ByteSource, Host } from "../core/host.ts";
import { formatSize, pastLimit } from "../core/limits.ts";
import { resolve } from "../core/paths.ts";
import { chunks, concatBytes } from "../core/read.ts";
import { MAX_LOG_SIZE } from "./record/model.ts";

export interface Log {
  /** The absolute path, `-` for standard input, or null for no log. */
  source: string | null;
  bytes: Uint8Array;
  /** Greater than the length of `bytes` when only the end was kept. */
  size: number;
  /** Known for a file only. */
  mtime?: number;
}

export function takeLog(host: Host, path: string | undefined, tail: boolean): Log {
  if (path === undefined) return { source: null, bytes: new Uint8Array(), size: 0 };
  if (path === "-") return { source: "-", ...readEnd(host.stdin, "standard input", tail, 0) };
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
