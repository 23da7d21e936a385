import type { Host } from "../../core/host.ts";
import { chunks, decodeChunks } from "../../core/read.ts";

export interface Measurement {
  /** `sha256:` and the digest. */
  version: string;
  size: number;
  /** A final newline ends the last line, and starts none. */
  lines: number;
}

/** Hashes a file and counts its lines in one pass, so that both describe the same bytes. */
export function measureFile(host: Host, path: string): Measurement {
  using reader = host.open(path);
  const hasher = host.sha256();
  let size = 0, lines = 0, endsOpen = false;
  function* hashed(): Generator<Uint8Array> {
    for (const chunk of chunks(reader)) {
      hasher.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  }
  for (const text of decodeChunks(hashed())) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
    if (text) endsOpen = !text.endsWith("\n");
  }
  return { version: `sha256:${hasher.digest()}`, size, lines: lines + Number(endsOpen) };
}
