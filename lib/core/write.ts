// Writes that a crash, a full disk or a second writer cannot leave half done.

import { attempt, quote, WaybillError } from "./errors.ts";
import type { Host } from "./host.ts";
import { KIB } from "./limits.ts";
import { basename, dirname, join, resolve } from "./paths.ts";
import { utf8 } from "./text.ts";

/** A file's content, whole or as a stream. Text is written as UTF-8. */
export type Content = string | Uint8Array | Iterable<string | Uint8Array>;

export interface FileToWrite {
  name: string;
  /** Consumed only after the content of every earlier file, so it may hold their digests. */
  content: Content;
  /** Before the umask. Defaults to that of the file replaced, else to 0o666. */
  mode?: number;
}

const STAGING_SUFFIX = ".waybill-tmp";

/** Whether a name is that of an unfinished write, which every reader must pass over. */
export function isStaging(name: string): boolean {
  return name.endsWith(STAGING_SUFFIX);
}

/** The name is fixed, so that repeating a killed write clears what it left. */
function stagingPath(folder: string, name: string): string {
  // Fifty code points fit in a file name, however many bytes each takes.
  return join(folder, `.${[...name].slice(0, 50).join("")}${STAGING_SUFFIX}`);
}

/** Replaces or creates one file: afterwards it is the old one or the new one, whole. */
export function replaceFile(host: Host, path: string, content: Content, mode?: number): void {
  const given = resolve(host.cwd(), path);
  const target = host.stat(given) ? host.realPath(given) : given;
  replaceFiles(host, dirname(target), [{ name: basename(target), content, mode }]);
}

/**
 * Replaces or creates files in one folder, under its lock.
 *
 * All are on disk before the first gets its name, and the last is named last: it is the commit.
 * A failure before that removes the files that are new.
 */
export function replaceFiles(host: Host, folder: string, files: readonly FileToWrite[]): void {
  host.withLock(folder, () => {
    const litter: string[] = [];
    try {
      const staged = files.map(({ name, content, mode }) => {
        const from = stagingPath(folder, name), to = join(folder, name);
        const old = host.stat(to);
        if (old && old.kind !== "file") {
          throw new WaybillError(
            "conflict",
            `Cannot write ${quote(to)}: it is not a regular file`,
            {
              remedy: "Name a regular file, or move this one away",
            },
          );
        }
        litter.push(from);
        host.remove(from);
        writeNew(host, from, content, mode ?? old?.mode);
        return { from, to, isNew: !old };
      });
      for (const [index, { from, to, isNew }] of staged.entries()) {
        if (index > 0 && index === staged.length - 1) host.syncDirectory(folder);
        host.rename(from, to);
        if (isNew) litter.push(to);
      }
    } catch (error) {
      for (const path of litter) attempt(() => host.remove(path));
      throw error;
    }
    syncCommitted(host, folder);
  });
}

/** Creates a folder with its files, whole or not at all. A failure leaves no new parent either. */
export function createFolder(host: Host, path: string, files: readonly FileToWrite[]): void {
  const parent = dirname(path), staging = stagingPath(parent, basename(path));
  const newParents: string[] = [];
  for (let at = parent; !host.lstat(at); at = dirname(at)) newParents.push(at);
  try {
    host.makeDirectory(parent);
    host.withLock(parent, () => {
      requireAbsent(host, path);
      try {
        host.remove(staging, { recursive: true });
        host.makeDirectory(staging);
        for (const file of files) writeNew(host, join(staging, file.name), file.content, file.mode);
        host.syncDirectory(staging);
        host.rename(staging, path);
      } catch (error) {
        attempt(() => host.remove(staging, { recursive: true }));
        throw error;
      }
    });
  } catch (error) {
    for (const folder of newParents) attempt(() => host.remove(folder));
    throw error;
  }
  for (const created of [path, ...newParents]) syncCommitted(host, dirname(created));
}

/** Refuses a path that is taken, so that nothing stored is overwritten. */
export function requireAbsent(host: Host, path: string): void {
  if (!host.lstat(path)) return;
  throw new WaybillError("conflict", `Cannot create ${quote(path)}: it already exists`, {
    remedy: "Choose a new name; what is there was left as it is",
  });
}

function writeNew(host: Host, path: string, content: Content, mode?: number): void {
  using writer = host.create(path, mode);
  for (const bytes of toBytes(content)) writer.write(bytes);
  writer.sync();
}

/** Encodes content, joining short pieces of text so that each write is worth its system call. */
export function* toBytes(content: Content): Generator<Uint8Array> {
  let text = "";
  const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  for (const piece of pieces) {
    if (typeof piece === "string" && (text += piece).length < 64 * KIB) continue;
    if (text) yield utf8(text);
    text = "";
    if (typeof piece !== "string") yield piece;
  }
  if (text) yield utf8(text);
}

/** A failure here comes after the commit, so the error must not read as "nothing was written". */
function syncCommitted(host: Host, folder: string): void {
  const failure = attempt(() => host.syncDirectory(folder));
  if (!failure) return;
  throw new WaybillError(
    "io",
    `${failure.message}. The write is in place, but may not be on disk`,
    {
      cause: failure,
      remedy: "Check the disk, then run `sync`; there is no need to repeat the command",
    },
  );
}

/**
 * Removes folders from `parent`, in order. Each is whole or gone, since it loses its name first.
 *
 * It also clears what killed writes and removals left there.
 */
export function removeFolders(host: Host, parent: string, folders: readonly string[]): void {
  host.withLock(parent, () => {
    for (const { name } of host.list(parent)) {
      if (isStaging(name)) host.remove(join(parent, name), { recursive: true });
    }
    for (const folder of folders.filter((path) => host.lstat(path))) {
      const staging = stagingPath(parent, basename(folder));
      host.rename(folder, staging);
      host.syncDirectory(parent);
      host.remove(staging, { recursive: true });
    }
  });
}
