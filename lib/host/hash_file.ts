import type { HashedFile } from "../core/host.ts";
import type { Abilities } from "./abilities.ts";
import { errnoError, hostError } from "./errno.ts";
import { requireRegular } from "./files.ts";

/** Large enough to make system calls rare, and small enough to stay in the CPU's cache. */
const buffer = new Uint8Array(256 * 1024);

export type HashTools = Pick<Abilities, "sha256" | "openBare">;

/** Told of each read before it is hashed: the file's size, and how much of it came before. */
type ReadListener = (size: number, offset: number) => void;

/**
 * Hashes a file that a listing showed to be regular.
 *
 * One whose size or mtime moves meanwhile is hashed again, then refused.
 */
export function hashFile(path: string, tools: HashTools, onRead?: ReadListener): HashedFile {
  try {
    const hashed = hashOnce(path, tools, onRead) ?? hashOnce(path, tools, onRead);
    if (hashed) return hashed;
  } catch (cause) {
    throw hostError("read", path, cause);
  }
  throw errnoError("read", path, "EUNSTABLE");
}

function hashOnce(path: string, tools: HashTools, onRead?: ReadListener): HashedFile | undefined {
  const file = tools.openBare(path);
  try {
    const before = file.stat();
    requireRegular("read", path, before);
    const hasher = tools.sha256();
    // Reading stops at the known size. The second stat finds growth, without a read at the end.
    let offset = 0;
    do {
      const count = file.read(buffer);
      if (!count) break;
      onRead?.(before.size, offset);
      hasher.update(buffer.subarray(0, count));
      offset += count;
    } while (offset < before.size);
    const sha256 = hasher.digest(), { size, mode, mtime, inode } = file.stat();
    const isStill = offset === before.size && size === before.size && mtime === before.mtime;
    return isStill ? { sha256, mode, mtime, inode } : undefined;
  } finally {
    file.close();
  }
}
