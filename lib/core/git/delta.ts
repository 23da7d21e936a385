// A delta builds an object from pieces of another one, its base, and from new bytes.

import { ByteCursor, type Damaged } from "../bytes.ts";

/** A number in groups of seven bits, the lowest first. A set top bit says that more follow. */
export function readSize(cursor: ByteCursor): number {
  let size = 0;
  for (let scale = 1; scale <= Number.MAX_SAFE_INTEGER; scale *= 128) {
    const byte = cursor.byte();
    size += (byte & 0x7f) * scale;
    if (byte < 0x80) return size;
  }
  throw cursor.damaged("a size is garbled");
}

/** Git's other number in groups of seven bits: the highest first, each after the first plus one. */
export function readDistance(cursor: ByteCursor): number {
  for (let distance = -1; distance <= Number.MAX_SAFE_INTEGER;) {
    const byte = cursor.byte();
    distance = (distance + 1) * 128 + (byte & 0x7f);
    if (byte < 0x80) return distance;
  }
  throw cursor.damaged("an offset is garbled");
}

/** The size of what a delta builds. Its first bytes are enough. */
export function resultSize(delta: Uint8Array, damaged: Damaged): number {
  const cursor = new ByteCursor(delta, damaged);
  readSize(cursor);
  return readSize(cursor);
}

/** Allocates `resultSize` bytes, which the caller must have held to its limit. */
export function applyDelta(base: Uint8Array, delta: Uint8Array, damaged: Damaged): Uint8Array {
  const cursor = new ByteCursor(delta, damaged);
  if (readSize(cursor) !== base.length) throw damaged("a delta does not fit its base");
  const result = new Uint8Array(readSize(cursor));
  let filled = 0;
  while (cursor.left > 0) {
    const instruction = cursor.byte();
    const piece = instruction < 0x80 ? cursor.take(instruction) : copied(base, instruction, cursor);
    if (piece.length === 0 || piece.length > result.length - filled) {
      throw damaged("a delta is garbled");
    }
    result.set(piece, filled);
    filled += piece.length;
  }
  if (filled < result.length) throw damaged("a delta is cut short");
  return result;
}

/** The instruction's low seven bits say which bytes of the offset and of the size are stored. */
function copied(base: Uint8Array, instruction: number, cursor: ByteCursor): Uint8Array {
  const field = (firstBit: number, width: number): number => {
    let value = 0;
    for (let byte = 0; byte < width; byte++) {
      if (instruction & (1 << (firstBit + byte))) value += cursor.byte() * 256 ** byte;
    }
    return value;
  };
  const start = field(0, 4), end = start + (field(4, 3) || 0x10000);
  if (end > base.length) throw cursor.damaged("a delta reaches outside its base");
  return base.subarray(start, end);
}
