// A tree of files that can only be read: the disk, a commit or an archive.

/** `other` is a FIFO, a socket or a device. */
export type FileKind = "file" | "directory" | "symlink" | "other";

export interface FileInfo {
  kind: FileKind;
  size: number;
  /** The low 12 bits. */
  mode: number;
  /** Whole milliseconds since the epoch. It may raise suspicion, and never replaces a hash. */
  mtime: number;
  device: number;
  inode: number;
}

export interface DirectoryEntry {
  name: string;
  kind: FileKind;
  /** The name is not UTF-8: `name` is only fit for a message, and the entry cannot be opened. */
  undecodable?: true;
}

export interface ByteSource {
  /** Fills the start of `buffer` and returns the count, which is 0 only at the end. */
  read(buffer: Uint8Array): number;
}

export interface Reader extends ByteSource, Disposable {
  /** As it was when the file was opened. */
  readonly info: FileInfo;
  seek(offset: number): void;
}

/** A failed call throws a `WaybillError` that names the path, the cause and a remedy. */
export interface Files {
  /** The absolute path of the folder that relative paths start from. */
  cwd(): string;
  /** `undefined` when nothing is there. Does not follow a link. */
  lstat(path: string): FileInfo | undefined;
  /** `undefined` when nothing is there, or the link dangles. */
  stat(path: string): FileInfo | undefined;
  /** Every entry, in no order. A caller must report the `undecodable` ones that concern it. */
  list(path: string): DirectoryEntry[];
  readLink(path: string): string;
  realPath(path: string): string;
  /** Opens a regular file, or a link to one. Refuses anything else, so it never waits on a FIFO. */
  open(path: string): Reader;
}
