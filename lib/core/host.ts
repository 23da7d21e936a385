import type { Codecs } from "./codecs.ts";
import type { WaybillError } from "./errors.ts";
import type { ByteSource, FileInfo, Files } from "./files.ts";

export interface Writer extends Disposable {
  /** Writes all of `bytes`, or throws. */
  write(bytes: Uint8Array): void;
  truncate(size: number): void;
  /** Returns once what was written is on disk. */
  sync(): void;
}

/** Of a path itself, not of what a link leads to. */
export interface FileStamp extends Omit<FileInfo, "device"> {
  /** When the inode last changed, in whole seconds. Unlike `mtime`, no program can set it. */
  ctime: number;
}

/** Room on disk that has no name, so the kernel frees it however the process ends. */
export interface ScratchFile extends Disposable {
  readonly size: number;
  append(bytes: Uint8Array): void;
  /** Returns all the bytes from `start` up to `end`. */
  read(start: number, end: number): Uint8Array;
}

/** One streaming SHA-256. */
export interface Hasher {
  update(bytes: Uint8Array): void;
  /** Ends the stream, and returns its digest in lower-case hex. */
  digest(): string;
}

export interface HashedFile {
  sha256: string;
  mode: number;
  mtime: number;
  inode: number;
}

/** Hashes many files, on several threads where that pays. Results never depend on how many. */
export interface HashQueue extends Disposable {
  /** Queues a regular file, or a link to one, and returns its ticket. */
  add(path: string): number;
  /** Returns once every queued file has a result. */
  drain(): Promise<void>;
  /** Why a file has no digest, by ticket. Complete after `drain`. */
  readonly failures: ReadonlyMap<number, WaybillError>;
  /** The result for a ticket that has no failure. Only after `drain`. */
  result(ticket: number): HashedFile;
}

/**
 * Everything that waybill learns from, or does to, the machine.
 *
 * Calls are synchronous, which is several times cheaper per file. A failed one throws a
 * `HostError` that names the path, the cause and a remedy.
 */
export interface Host extends Files {
  /** What git compares to tell that a file is untouched. `undefined` when nothing is there. */
  stamp(path: string): FileStamp | undefined;

  now(): Date;
  /** `undefined` when unset. Throws on a value that is not UTF-8. */
  env(name: string): string | undefined;
  envNames(): string[];
  /** Of the shell or program that started waybill. */
  parentProcessId(): number;

  readonly stdin: ByteSource;

  /** Creates a file that must not exist yet. `mode` defaults to 0o666, and follows the umask. */
  create(path: string, mode?: number): Writer;
  /** Opens a regular file, creating it if need be, so that each write lands at its end. */
  append(path: string): Writer;
  /** Creates a folder and its missing parents. One that exists is fine. */
  makeDirectory(path: string): void;
  createScratchFile(): ScratchFile;
  rename(from: string, to: string): void;
  /** Removes a file, a link or an empty folder; with `recursive`, a tree. Nothing there is fine. */
  remove(path: string, options?: { recursive: boolean }): void;
  /** Returns once the folder's renames are on disk. */
  syncDirectory(path: string): void;
  /**
   * Runs `work` while holding a lock on a folder, which the kernel frees at death.
   *
   * `work` must be synchronous. It may take the same lock again.
   */
  withLock<T>(directory: string, work: () => T): T;

  sha256(): Hasher;
  hashQueue(): Promise<HashQueue>;
  /** Loaded on demand, so that only a command that reads git or an archive waits for them. */
  codecs(): Promise<Codecs>;

  /** Says that long work is advancing. `describe` is only called when someone is watching. */
  progress(describe: () => string): void;
}
