import type { HashedFile, Hasher } from "../core/host.ts";
import { errnoError, hostError } from "./errno.ts";

/** Large enough to make system calls rare, and small enough to stay in the CPU's cache. */
const buffer = new Uint8Array(256 * 1024);

/** Told of each read before it is hashed: the file's size, and how much of it came before. */
type ReadListener = (size: number, offset: number) => void;

/**
 * Hashes a file that a listing showed to be regular.
 *
 * One whose size or mtime moves meanwhile is hashed again, then refused.
 */
export function hashFile(path: string, sha256: () => Hasher, onRead?: ReadListener): HashedFile {
  try {
    const hashed = hashOnce(path, sha256(), onRead) ?? hashOnce(path, sha256(), onRead);
    if (hashed) return hashed;
  } catch (cause) {
    throw hostError("read", path, cause);
  }
  throw errnoError("read", path, "EUNSTABLE");
}

function hashOnce(path: string, hasher: Hasher, onRead?: ReadListener): HashedFile | undefined {
  const file = Deno.openSync(path);
  try {
    const before = file.statSync();
    if (!before.isFile) throw errnoError("read", path, before.isDirectory ? "EISDIR" : "ESPECIAL");
    // Reading stops at the known size. The second stat finds growth, without a read at the end.
    let offset = 0;
    do {
      const count = file.readSync(buffer);
      if (!count) break;
      onRead?.(before.size, offset);
      hasher.update(buffer.subarray(0, count));
      offset += count;
    } while (offset < before.size);
    const sha256 = hasher.digest();
    const after = file.statSync(), mtime = after.mtime?.getTime() ?? 0;
    const still = offset === before.size && after.size === before.size &&
      mtime === (before.mtime?.getTime() ?? 0);
    if (!still) return undefined;
    return { sha256, mode: (after.mode ?? 0) & 0o7777, mtime, inode: after.ino ?? 0 };
  } finally {
    file.close();
  }
}
