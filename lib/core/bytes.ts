// Reading binary formats, in which any count or offset may be a lie.

import type { WaybillError } from "./errors.ts";
import type { Reader } from "./files.ts";

/** Makes the error for a file that breaks its format. `problem` is a clause: "it is cut short". */
export type Damaged = (problem: string) => WaybillError;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });

/** Bytes as UTF-8, with U+FFFD for those that are not. A BOM is kept. */
export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** A file's name as a format stores it, marked as a listing would mark it. */
export function nameOf(bytes: Uint8Array): { name: string; undecodable?: true } {
  try {
    return { name: strictDecoder.decode(bytes) };
  } catch {
    return { name: textOf(bytes), undecodable: true };
  }
}

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export function hexOf(bytes: Uint8Array): string {
  let hex = "";
  for (const byte of bytes) hex += HEX_PAIRS[byte];
  return hex;
}

/** Reads `length` bytes from `offset`, or as many as the file has. */
export function readAt(reader: Reader, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, reader.info.size - offset)));
  if (bytes.length > 0) reader.seek(offset);
  for (let at = 0; at < bytes.length;) {
    const count = reader.read(bytes.subarray(at));
    if (count === 0) return bytes.subarray(0, at);
    at += count;
  }
  return bytes;
}

/** Moves forwards through bytes. Running past their end is damage. */
export class ByteCursor {
  at = 0;

  constructor(private readonly bytes: Uint8Array, readonly damaged: Damaged) {}

  get left(): number {
    return this.bytes.length - this.at;
  }

  /** Moves on, and returns where it was. */
  skip(count: number): number {
    if (count > this.left) throw this.damaged("it is cut short");
    this.at += count;
    return this.at - count;
  }

  take(count: number): Uint8Array {
    return this.bytes.subarray(this.skip(count), this.at);
  }

  /** The bytes before the next `terminator`, which is passed too. */
  takeUntil(terminator: number): Uint8Array {
    const end = this.bytes.indexOf(terminator, this.at);
    if (end < 0) throw this.damaged("it is cut short");
    return this.bytes.subarray(this.skip(end - this.at + 1), end);
  }

  byte(): number {
    return this.bytes[this.skip(1)] ?? 0;
  }

  bigEndian(size: number): number {
    let value = 0;
    for (let at = this.skip(size); at < this.at; at++) value = value * 256 + (this.bytes[at] ?? 0);
    return value;
  }

  littleEndian(size: number): number {
    const start = this.skip(size);
    let value = 0;
    for (let at = this.at - 1; at >= start; at--) value = value * 256 + (this.bytes[at] ?? 0);
    return value;
  }
}
