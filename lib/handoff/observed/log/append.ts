// Appends to the log. Only its ends are read, so the cost does not grow with its length.

import { attempt, quote, WaybillError } from "../../../core/errors.ts";
import type { Reader } from "../../../core/files.ts";
import type { Host } from "../../../core/host.ts";
import { formatSize, KIB, pastLimit } from "../../../core/limits.ts";
import { join } from "../../../core/paths.ts";
import { concatBytes } from "../../../core/read.ts";
import { encodingOf, utf8 } from "../../../core/text.ts";
import { LOG } from "../../folder.ts";
import { isTorn, MAX_LOG_LINE } from "./decode.ts";
import { lossLine } from "./encode.ts";

const NEWLINE = 0x0a, OPENING_BRACE = 0x7b;

/**
 * Appends whole lines in one write, under the folder's lock. A torn last line is first replaced
 * by an opaque event, and a write that fails is taken back.
 *
 * @param sync Waits for the disk, which a hook cannot afford.
 * @returns The size of the log.
 */
export function appendToLog(host: Host, directory: string, text: string, sync: boolean): number {
  const path = join(directory, LOG);
  return host.withLock(directory, () => {
    const isNew = !host.lstat(path);
    if (isNew && !text) return 0;
    using writer = host.append(path);
    const { size, keep, mend } = planRepair(host, path);
    const bytes = utf8(mend + text);
    if (keep < size) writer.truncate(keep);
    try {
      writer.write(bytes);
      if (sync && bytes.length > 0) writer.sync();
    } catch (error) {
      attempt(() => writer.truncate(keep));
      throw error;
    }
    if (sync && isNew) host.syncDirectory(directory);
    return keep + bytes.length;
  });
}

/** How many bytes stay, and the text that then ends their last line. */
function planRepair(host: Host, path: string): { size: number; keep: number; mend: string } {
  using reader = host.open(path);
  const { size } = reader.info;
  if (encodingOf(readAt(reader, 0, 4)) !== "utf-8") {
    throw new WaybillError("unsupported", `Cannot append to ${quote(path)}: it is in UTF-16`, {
      remedy: "Save the log as UTF-8",
    });
  }
  const tail = readTail(reader, path);
  if (!isTorn({ text: new TextDecoder().decode(tail), terminated: false })) {
    return { size, keep: size, mend: tail.length > 0 ? "\n" : "" };
  }
  // The torn line's first byte is reused, so that a kill before the write leaves it torn, not gone.
  const reused = Number(tail[0] === OPENING_BRACE);
  const mend = lossLine("interrupted_write").slice(reused);
  return { size, keep: size - tail.length + reused, mend };
}

/** The bytes after the last newline. */
function readTail(reader: Reader, path: string): Uint8Array {
  const parts: Uint8Array[] = [];
  for (let end = reader.info.size; end > 0; end -= 4 * KIB) {
    if (reader.info.size - end > MAX_LOG_LINE) {
      const remedy = "Restore the log from version control or a backup";
      throw pastLimit(`The last line of ${quote(path)}`, formatSize(MAX_LOG_LINE), remedy);
    }
    const start = Math.max(end - 4 * KIB, 0);
    const block = readAt(reader, start, end - start);
    const newline = block.lastIndexOf(NEWLINE);
    parts.push(block.subarray(newline + 1));
    if (newline >= 0) break;
  }
  return concatBytes(parts.reverse());
}

function readAt(reader: Reader, offset: number, length: number): Uint8Array {
  const block = new Uint8Array(length);
  reader.seek(offset);
  return block.subarray(0, reader.read(block));
}
