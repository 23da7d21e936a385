import type { FileInfo } from "../core/files.ts";
import type { Host } from "../core/host.ts";

/** An open file with no checks around it, as hashing makes these calls for every file. */
export interface BareFile {
  stat(): Omit<FileInfo, "device">;
  /** Returns 0 at the end. */
  read(buffer: Uint8Array): number;
  close(): void;
}

/** The few things that Deno 2 and the offline build's Deno 1.41 do differently. */
export interface Abilities extends Pick<Host, "list" | "stamp" | "envNames" | "sha256" | "codecs"> {
  /** Whether someone holds a folder's lock at this moment. */
  isLocked(folder: string): boolean;
  openBare(path: string): BareFile;
}
