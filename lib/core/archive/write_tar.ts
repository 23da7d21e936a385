// Writes regular files as a tar archive: ustar headers, with pax records for long names.

import { concatBytes } from "../read.ts";
import { utf8 } from "../text.ts";
import {
  BLOCK,
  CHECKSUM,
  checksum,
  MAGIC,
  MODE,
  NAME,
  paddingSize,
  TYPE_AT,
} from "./tar_header.ts";

export interface TarMember {
  name: string;
  size: number;
  content: Iterable<Uint8Array>;
  /** Defaults to 0o644. */
  mode?: number;
}

/** Owner and time are fixed, so equal members give equal bytes. */
export function* writeTar(members: Iterable<TarMember>): Generator<Uint8Array> {
  for (const { name, size, content, mode } of members) {
    const fits = /^[ -~]{1,100}$/.test(name);
    if (!fits) {
      const record = paxRecord("path", name);
      yield concatBytes([header("PaxHeader", record.length, "x"), record, padding(record.length)]);
    }
    yield header(fits ? name : name.replace(/[^ -~]/g, "_").slice(0, 100), size, "0", mode);
    yield* content;
    yield padding(size);
  }
  yield new Uint8Array(2 * BLOCK);
}

function header(name: string, size: number, type: string, mode = 0o644): Uint8Array {
  const block = new Uint8Array(BLOCK);
  const octal = (value: number, width: number): string =>
    `${value.toString(8).padStart(width, "0")}\0`;
  block.set(utf8(name), NAME[0]);
  // Mode, owner, group, size and mtime follow each other.
  block.set(
    utf8(octal(mode, 7) + octal(0, 7) + octal(0, 7) + octal(size, 11) + octal(0, 11)),
    MODE[0],
  );
  block.set(utf8(type), TYPE_AT);
  block.set(utf8("ustar\x0000"), MAGIC[0]);
  block.set(utf8(`${octal(checksum(block), 6)} `), CHECKSUM[0]);
  return block;
}

/** A record starts with its own length, those digits included. */
function paxRecord(key: string, value: string): Uint8Array {
  const rest = ` ${key}=${value}\n`, size = utf8(rest).length;
  return utf8(`${size + String(size + String(size).length).length}${rest}`);
}

function padding(size: number): Uint8Array {
  return new Uint8Array(paddingSize(size));
}
