import type { Hasher } from "../core/host.ts";

/** The part of `node:crypto` in use. */
interface NodeCrypto {
  createHash(algorithm: string): {
    update(bytes: Uint8Array): unknown;
    digest(encoding: "hex"): string;
  };
}

/**
 * Streaming SHA-256 from `node:crypto`.
 *
 * That module doubles Deno 2's start-up time, so there it waits for the first hash.
 */
export async function nodeSha256(): Promise<() => Hasher> {
  let crypto: NodeCrypto | undefined;
  if (Deno.version.deno.startsWith("1.")) crypto = await import("node:crypto");
  return () => {
    crypto ??= globalThis.process.getBuiltinModule("node:crypto");
    const hash = crypto.createHash("sha256");
    return { update: (bytes) => void hash.update(bytes), digest: () => hash.digest("hex") };
  };
}
