// The file system, through `Deno.*`.

import type { DirectoryEntry, FileInfo, FileKind, Reader } from "../core/files.ts";
import type { FileStamp, Writer } from "../core/host.ts";
import type { BareFile } from "./abilities.ts";
import { call, errnoError, errnoOf, hostError } from "./errno.ts";

function kindOf(info: Pick<Deno.DirEntry, "isFile" | "isDirectory" | "isSymlink">): FileKind {
  if (info.isFile) return "file";
  return info.isDirectory ? "directory" : info.isSymlink ? "symlink" : "other";
}

function toFileInfo(info: Deno.FileInfo): FileInfo {
  return {
    kind: kindOf(info),
    size: info.size,
    mode: (info.mode ?? 0) & 0o7777,
    mtime: info.mtime?.getTime() ?? 0,
    device: info.dev,
    inode: info.ino ?? 0,
  };
}

function probe<T>(path: string, look: () => T): T | undefined {
  try {
    return look();
  } catch (cause) {
    if (["ENOENT", "ENOTDIR"].includes(errnoOf(cause))) return undefined;
    throw hostError("read", path, cause);
  }
}

export function lstat(path: string): FileInfo | undefined {
  return probe(path, () => toFileInfo(Deno.lstatSync(path)));
}

export function stat(path: string): FileInfo | undefined {
  return probe(path, () => toFileInfo(Deno.statSync(path)));
}

export function stamp(path: string): FileStamp | undefined {
  const info = probe(path, () => Deno.lstatSync(path));
  return info && Object.assign(toFileInfo(info), { ctime: Math.floor(Number(info.ctime) / 1000) });
}

/** Deno 2 lists a name that is not UTF-8 with U+FFFD: it then repeats another, or is not found. */
export function list(path: string): DirectoryEntry[] {
  const suspects = new Set<string>();
  return call("list", path, () =>
    Array.from(Deno.readDirSync(path), (entry): DirectoryEntry => {
      const { name } = entry, kind = kindOf(entry);
      if (!name.includes("\ufffd")) return { name, kind };
      const real = suspects.has(name) ? undefined : lstat(`${path}/${name}`);
      suspects.add(name);
      return real ? { name, kind: real.kind } : { name, kind, undecodable: true };
    }));
}

/** Opening a FIFO would hang, so a path is checked before it is opened. */
export function requireRegular(action: string, path: string, info?: Pick<FileInfo, "kind">): void {
  if (info === undefined || info.kind === "file") return;
  throw errnoError(action, path, info.kind === "directory" ? "EISDIR" : "ESPECIAL");
}

export function open(path: string): Reader {
  requireRegular("read", path, stat(path));
  const file = call("read", path, () => Deno.openSync(path));
  try {
    const info = toFileInfo(file.statSync());
    requireRegular("read", path, info);
    return {
      info,
      read: (buffer) => call("read", path, () => file.readSync(buffer) ?? 0),
      seek: (offset) => void call("read", path, () => file.seekSync(offset, Deno.SeekMode.Start)),
      [Symbol.dispose]: () => file.close(),
    };
  } catch (cause) {
    file.close();
    throw hostError("read", path, cause);
  }
}

export function openBare(path: string): BareFile {
  const file = Deno.openSync(path);
  return {
    stat: () => toFileInfo(file.statSync()),
    read: (buffer) => file.readSync(buffer) ?? 0,
    close: () => file.close(),
  };
}

function writer(path: string, options: Deno.OpenOptions): Writer {
  const file = call("write", path, () => Deno.openSync(path, options));
  return {
    write: (bytes) =>
      call("write", path, () => {
        for (let at = 0; at < bytes.length;) at += file.writeSync(bytes.subarray(at));
      }),
    truncate: (size) => call("write", path, () => file.truncateSync(size)),
    sync: () => call("write", path, () => file.syncSync()),
    [Symbol.dispose]: () => file.close(),
  };
}

export function create(path: string, mode = 0o666): Writer {
  return writer(path, { write: true, createNew: true, mode });
}

export function append(path: string): Writer {
  requireRegular("write", path, stat(path));
  return writer(path, { append: true, create: true });
}

export function remove(path: string, options?: { recursive: boolean }): void {
  if (lstat(path)) call("remove", path, () => Deno.removeSync(path, options));
}

function openDirectory(path: string): Deno.FsFile {
  if (stat(path)?.kind === "other") throw errnoError("write in", path, "ENOTDIR");
  return call("write in", path, () => Deno.openSync(path));
}

export function syncDirectory(path: string): void {
  const folder = openDirectory(path);
  try {
    folder.syncSync();
  } catch (cause) {
    // Some shared-folder file systems cannot sync a folder at all.
    if (errnoOf(cause) !== "EINVAL") throw hostError("sync", path, cause);
  } finally {
    folder.close();
  }
}

/** The folders that this thread has locked. Locking one again would wait for ever. */
const locked = new Set<string>();

export function isLocked(path: string): boolean {
  using folder = openDirectory(path);
  return !call("lock", path, () => folder.tryLockSync(true));
}

/** @param beforeWaiting Runs unless this thread has the lock already. */
export function withLock<T>(path: string, work: () => T, beforeWaiting: () => void): T {
  const folder = openDirectory(path);
  try {
    const { dev, ino } = call("lock", path, () => folder.statSync());
    const identity = `${dev}:${ino}`;
    if (locked.has(identity)) return work();
    beforeWaiting();
    call("lock", path, () => folder.lockSync(true));
    locked.add(identity);
    try {
      return work();
    } finally {
      locked.delete(identity);
    }
  } finally {
    folder.close();
  }
}
