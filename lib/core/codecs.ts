// What git's files and zip archives need, and the Web's standards offer only asynchronously.

export interface Codecs {
  /** The SHA-1 of a stream, in lower-case hex. Git names its objects by it. */
  sha1(content: Iterable<Uint8Array>): string;
  /**
   * Inflates the stream at the start of `bytes`, as far as they go, and ignores what follows it.
   *
   * @returns `undefined` if it is corrupt or gives more than `limit` bytes, which are never held.
   */
  inflate(bytes: Uint8Array, limit: number, format: "zlib" | "raw"): Uint8Array | undefined;
}
