// The tar format, as far as a pack needs it: ustar headers, with pax records for long names.

import { quote, WaybillError } from "../../core/errors.ts";
import { KIB } from "../../core/limits.ts";
import { concatBytes } from "../../core/read.ts";
import { utf8 } from "../../core/text.ts";

const BLOCK = 512;
const MAX_EXTENSION_SIZE = 64 * KIB;

type Span = readonly [start: number, end: number];
const NAME: Span = [0, 100], SIZE: Span = [124, 136], CHECKSUM: Span = [148, 156];
const MAGIC: Span = [257, 263], PREFIX: Span = [345, 500];
const TYPE_AT = 156;

export function badPack(problem: string): WaybillError {
  return new WaybillError("untrusted", `The pack is damaged or altered: ${problem}`, {
    remedy: "Get it again from its sender",
  });
}

export interface TarMember {
  name: string;
  size: number;
  content: Iterable<Uint8Array>;
}

/** Owner, mode and time are fixed, so equal members give equal bytes. */
export function* writeTar(members: Iterable<TarMember>): Generator<Uint8Array> {
  for (const { name, size, content } of members) {
    const fits = /^[ -~]{1,100}$/.test(name);
    if (!fits) {
      const record = paxRecord("path", name);
      yield concatBytes([header("PaxHeader", record.length, "x"), record, padding(record.length)]);
    }
    yield header(fits ? name : name.replace(/[^ -~]/g, "_").slice(0, 100), size, "0");
    yield* content;
    yield padding(size);
  }
  yield new Uint8Array(2 * BLOCK);
}

function header(name: string, size: number, type: string): Uint8Array {
  const block = new Uint8Array(BLOCK);
  const octal = (value: number, width: number): string =>
    `${value.toString(8).padStart(width, "0")}\0`;
  block.set(utf8(name), NAME[0]);
  // Mode, owner, group, size and mtime follow each other.
  block.set(
    utf8(octal(0o644, 7) + octal(0, 7) + octal(0, 7) + octal(size, 11) + octal(0, 11)),
    NAME[1],
  );
  block.set(utf8(type), TYPE_AT);
  block.set(utf8("ustar\x0000"), MAGIC[0]);
  block.set(utf8(`${octal(checksum(block), 6)} `), CHECKSUM[0]);
  return block;
}

/** The sum of a header's bytes, in which its own field counts as spaces. */
function checksum(block: Uint8Array): number {
  return block.reduce(
    (sum, byte, at) => sum + (at >= CHECKSUM[0] && at < CHECKSUM[1] ? 32 : byte),
    0,
  );
}

/** A record starts with its own length, those digits included. */
function paxRecord(key: string, value: string): Uint8Array {
  const rest = ` ${key}=${value}\n`, size = utf8(rest).length;
  return utf8(`${size + String(size + String(size).length).length}${rest}`);
}

function paddingSize(size: number): number {
  return (BLOCK - size % BLOCK) % BLOCK;
}

function padding(size: number): Uint8Array {
  return new Uint8Array(paddingSize(size));
}

interface TarEntry {
  name: string;
  kind: "file" | "directory";
  size: number;
  /** Must be read to its end before the next entry. */
  content: AsyncIterable<Uint8Array>;
}

/** Reads files and directories. Any other member, and anything after the archive, is refused. */
export async function* readTar(source: AsyncIterable<Uint8Array>): AsyncGenerator<TarEntry> {
  const input = new Input(source[Symbol.asyncIterator]());
  let longName: string | undefined;
  let extensions = 0;
  while (true) {
    const block = await input.take(BLOCK);
    if (block.every((byte) => byte === 0)) return await input.requireOnlyZeros();
    if (number(block, CHECKSUM) !== checksum(block)) {
      throw badPack("a tar header has a wrong checksum");
    }
    const type = String.fromCharCode(block[TYPE_AT] || 48), size = number(block, SIZE);
    if (type === "x" || type === "L") {
      if (size > MAX_EXTENSION_SIZE || ++extensions > 1) throw badPack("a tar header is too long");
      const data = await input.take(size);
      longName = type === "x" ? paxPath(data) : text(data, [0, size]);
    } else {
      // GNU's own format keeps other things where ustar has the start of a name.
      const prefix = text(block, MAGIC) === "ustar" ? text(block, PREFIX) : "";
      const name = longName ?? (prefix && `${prefix}/`) + text(block, NAME);
      [longName, extensions] = [undefined, 0];
      if (type !== "0" && (type !== "5" || size > 0)) {
        const what = type === "1" || type === "2" ? "a link" : "no plain file";
        throw badPack(`the member ${quote(name)} is ${what}`);
      }
      yield { name, kind: type === "0" ? "file" : "directory", size, content: input.stream(size) };
    }
    await input.take(paddingSize(size));
  }
}

function text(bytes: Uint8Array, [start, end]: Span): string {
  const field = bytes.subarray(start, end), zero = field.indexOf(0);
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    zero < 0 ? field : field.subarray(0, zero),
  );
}

function number(block: Uint8Array, span: Span): number {
  const digits = text(block, span).trim();
  if (!/^[0-7]+$/.test(digits)) throw badPack("it is no tar archive, or a header is garbled");
  return parseInt(digits, 8);
}

/** Keys that would make `tar` unpack other bytes than these are refused. */
function paxPath(data: Uint8Array): string | undefined {
  let path: string | undefined;
  for (let at = 0; at < data.length;) {
    const length = parseInt(text(data, [at, at + 8]), 10);
    const [, key = "", value] = /^\d+ ([^=]+)=(.*)\n$/s.exec(text(data, [at, at + length])) ?? [];
    if (value === undefined) throw badPack("a pax header is garbled");
    if (key === "size" || key.startsWith("GNU.")) {
      throw badPack(`it uses the pax key ${quote(key)}`);
    }
    if (key === "path") path = value;
    at += length;
  }
  return path;
}

class Input {
  #unread: Uint8Array = new Uint8Array();

  constructor(private readonly chunks: AsyncIterator<Uint8Array>) {}

  async *stream(size: number): AsyncGenerator<Uint8Array> {
    for (let left = size; left > 0;) {
      if (this.#unread.length === 0 && !await this.#refill()) throw badPack("it is cut short");
      const piece = this.#unread.subarray(0, left);
      this.#unread = this.#unread.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }

  async take(size: number): Promise<Uint8Array> {
    return concatBytes(await Array.fromAsync(this.stream(size)));
  }

  async requireOnlyZeros(): Promise<void> {
    do {
      if (this.#unread.some((byte) => byte !== 0)) throw badPack("there is data after its end");
    } while (await this.#refill());
  }

  async #refill(): Promise<boolean> {
    const next = await this.chunks.next();
    if (!next.done) this.#unread = next.value;
    return !next.done;
  }
}
