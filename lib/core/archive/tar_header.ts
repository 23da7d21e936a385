// The layout of a tar header, as ustar defines it.

export const BLOCK = 512;

export type Span = readonly [start: number, end: number];
export const NAME: Span = [0, 100];
export const MODE: Span = [100, 108];
export const SIZE: Span = [124, 136];
export const CHECKSUM: Span = [148, 156];
export const TYPE_AT = 156;
export const LINK: Span = [157, 257];
export const MAGIC: Span = [257, 263];
export const PREFIX: Span = [345, 500];

/** The sum of a header's bytes, in which its own field counts as spaces. */
export function checksum(block: Uint8Array): number {
  return block.reduce(
    (sum, byte, at) => sum + (at >= CHECKSUM[0] && at < CHECKSUM[1] ? 32 : byte),
    0,
  );
}

/** What fills a member's last block. */
export function paddingSize(size: number): number {
  return (BLOCK - size % BLOCK) % BLOCK;
}
