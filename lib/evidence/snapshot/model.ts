// The one model of a snapshot. A fresh scan and both record versions all present it.

/** A snapshot of more entries than this is refused. */
export const MAX_ENTRIES = 2_000_000;

/** The parts of a record that are compared, in the order in which reports list them. */
export const SECTIONS = ["files", "environment", "produced"] as const;
export type Section = typeof SECTIONS[number];

/** What a link leads to, when that is not a regular file. */
export const LINK_ENDS = ["directory", "loop", "nothing", "special"] as const;
export type LinkEnd = typeof LINK_ENDS[number];

export interface Entry {
  /** Workspace-relative. */
  path: string;
  kind: "file" | "directory" | "symlink";
  /** For a link, its target's. Absent where a link leads to no file or directory. */
  mode?: number;
  /** Of a file, or of the file that a link leads to. */
  sha256?: string;
  /** A link's text. */
  target?: string;
  leadsTo?: LinkEnd;
  /** A file's mtime and inode. It only ever raises the note `touched`. */
  stamp?: string;
}

/** Values by name; null, like absence, means unset. */
export type Environment = ReadonlyMap<string, string | null>;

export interface Snapshot {
  /** The workspace's resolved path, then any other path by which it was reached. */
  roots: readonly string[];
  environment: Environment;
  /**
   * Streams the entries in code point order of their paths. May be called again.
   *
   * A stored snapshot's damage may show only at the end, so a reader must not stop early.
   */
  entries(): Iterable<Entry>;
  /** Of the stored entries. Two snapshots with the same one need no comparing. */
  digest?: string;
}
