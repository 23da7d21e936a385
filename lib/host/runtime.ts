// Picks the abilities of Deno 2, or those that stand in for them in the offline build.

import { WaybillError } from "../core/errors.ts";
import type { Abilities } from "./abilities.ts";
import { call } from "./errno.ts";
import { isLocked, list, openBare, stamp } from "./files.ts";
import { nodeSha256 } from "./node_sha256.ts";

export const IS_DENO_1: boolean = Deno.version.deno.startsWith("1.");

/** Refuses a Deno 2 that leaves names which are not UTF-8 out of a listing, without a word. */
export function requireSoundDeno(version: string = Deno.version.deno): void {
  const [major = 0, minor = 0, patch = 0] = version.split(".").map((part) => parseInt(part));
  if (major > 2 || (major === 2 && (minor > 8 || (minor === 8 && patch >= 3)))) return;
  const message =
    `Cannot run on Deno ${version}: it would overlook files whose names are not UTF-8`;
  throw new WaybillError("unsupported", message, {
    remedy: "Use Deno 2.8.3 or later, or the waybill executable",
  });
}

export async function loadRuntime(): Promise<Abilities> {
  if (IS_DENO_1) return await (await import("./offline.ts")).loadOfflineRuntime();
  requireSoundDeno();
  return {
    list,
    isLocked,
    stamp,
    openBare,
    envNames: () => call("read", "the environment", () => Object.keys(Deno.env.toObject())),
    sha256: await nodeSha256(),
    codecs: async () => (await import("./codecs.ts")).NODE_CODECS,
  };
}
