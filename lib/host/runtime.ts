// The few abilities that differ between Deno 2 and the offline build's Deno 1.41.

import type { Host } from "../core/host.ts";
import { call } from "./errno.ts";
import { list, stamp } from "./files.ts";
import { nodeSha256 } from "./node_sha256.ts";

export type Runtime = Pick<Host, "list" | "stamp" | "envNames" | "sha256" | "codecs">;

export const IS_DENO_1: boolean = Deno.version.deno.startsWith("1.");

export async function loadRuntime(): Promise<Runtime> {
  if (IS_DENO_1) return await (await import("./offline.ts")).loadOfflineRuntime();
  return {
    list,
    stamp,
    envNames: () => call("read", "the environment", () => Object.keys(Deno.env.toObject())),
    sha256: await nodeSha256(),
    codecs: async () => (await import("./codecs.ts")).NODE_CODECS,
  };
}
