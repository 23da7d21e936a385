import type { Hasher, Host } from "./host.ts";
import { utf8 } from "./text.ts";

/** The SHA-256 of bytes, of text as UTF-8, or of a stream of bytes, in lower-case hex. */
export function sha256Hex(
  host: Pick<Host, "sha256">,
  content: string | Uint8Array | Iterable<Uint8Array>,
): string {
  const hasher = host.sha256();
  if (typeof content === "string") hasher.update(utf8(content));
  else if (content instanceof Uint8Array) hasher.update(content);
  else for (const chunk of content) hasher.update(chunk);
  return hasher.digest();
}

/** Passes a stream on, and through `hasher` on its way. */
export function* hashing(hasher: Hasher, source: Iterable<Uint8Array>): Generator<Uint8Array> {
  for (const bytes of source) {
    hasher.update(bytes);
    yield bytes;
  }
}

export function isSha256Hex(text: string): boolean {
  return /^[0-9a-f]{64}$/.test(text);
}
