// SHA-1 and inflation from `node:crypto` and `node:zlib`. Few commands need them, so few load this.

import { createHash } from "node:crypto";
import { constants, inflateRawSync, inflateSync } from "node:zlib";
import type { Codecs } from "../core/codecs.ts";

export const NODE_CODECS: Codecs = {
  sha1(content) {
    const hash = createHash("sha1");
    for (const bytes of content) hash.update(bytes);
    return hash.digest("hex");
  },

  inflate(bytes, limit, format) {
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: limit + 1 };
    try {
      const output = (format === "raw" ? inflateRawSync : inflateSync)(bytes, options);
      if (output.length > limit) return undefined;
      // A Buffer's `slice` does not copy, so none may pass for a Uint8Array.
      return new Uint8Array(output.buffer, output.byteOffset, output.length);
    } catch {
      return undefined;
    }
  },
};
