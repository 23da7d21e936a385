import type { Host } from "../core/host.ts";

/** The few things that Deno 2 and the offline build's Deno 1.41 do differently. */
export interface Abilities extends Pick<Host, "list" | "stamp" | "envNames" | "sha256" | "codecs"> {
  /** Whether someone holds a folder's lock at this moment. */
  isLocked(folder: string): boolean;
}
