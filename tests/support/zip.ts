import { Buffer } from "node:buffer";
import { crc32, deflateRawSync } from "node:zlib";
import type { Member } from "./packs.ts";

/** A zip archive as Windows writes one. A member's `patch` alters its entry in the directory. */
export function zipOf(members: Member[]) {
  const stored = [], directory = [];
  let offset = 0;
  for (const { name, content, patch } of members) {
    const packed = deflateRawSync(content),
      nameBytes = Buffer.from(name),
      shared = Buffer.alloc(26);
    shared.writeUInt16LE(8, 4);
    [crc32(content), packed.length, content.length, nameBytes.length]
      .forEach((value, at) => shared.writeUInt32LE(value, 10 + 4 * at));
    const listed = Buffer.concat([
      Buffer.from("PK\x01\x02\0\0"),
      shared,
      Buffer.alloc(14),
      nameBytes,
    ]);
    listed.writeUInt32LE(offset, 42);
    patch?.(listed);
    directory.push(listed);
    stored.push(Buffer.concat([Buffer.from("PK\x03\x04"), shared, nameBytes, packed]));
    offset += stored.at(-1).length;
  }
  const end = Buffer.alloc(22);
  end.write("PK\x05\x06");
  for (const at of [8, 10]) end.writeUInt16LE(members.length, at);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...stored, ...directory, end]);
}
