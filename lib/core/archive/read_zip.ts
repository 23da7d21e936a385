// Reads zip archives, with Zip64, by the directory at their end.

import { ByteCursor, type Damaged, nameOf, readAt, textOf } from "../bytes.ts";
import type { Codecs } from "../codecs.ts";
import { quote } from "../errors.ts";
import type { FileKind, Files, Reader } from "../files.ts";

const LOCAL_HEADER = 0x04034b50, DIRECTORY_ENTRY = 0x02014b50;
const END = 0x06054b50, ZIP64_END = 0x06064b50, ZIP64_LOCATOR = 0x07064b50;
const END_SIZE = 22, ZIP64_END_SIZE = 56, ZIP64_LOCATOR_SIZE = 20, LOCAL_HEADER_SIZE = 30;
const MAX_COMMENT_SIZE = 0xffff;

const STORED = 0, DEFLATED = 8, ENCRYPTED = 1;
/** The systems whose archives hold a Unix mode: Unix itself, and macOS. */
const UNIX_SYSTEMS = [3, 19];
const ZIP64_FIELD = 0x0001, UNICODE_NAME_FIELD = 0x7075;
/** A size or offset with this value is in the Zip64 field. */
const IN_ZIP64 = 0xffffffff;

interface ZipEntry {
  /** As stored, so it may lead anywhere. */
  name: string;
  undecodable?: true;
  kind: FileKind;
  mode: number;
  size: number;
  /** Holds `size` bytes, which the caller must have held to its limit. Checks their CRC. */
  content(): Uint8Array;
}

/** What the directory says of a member. */
interface Listed {
  storedName: Uint8Array;
  /** The name in UTF-8, if the stored one is in a legacy encoding. */
  unicodeName?: Uint8Array;
  unixMode: number;
  flags: number;
  method: number;
  crc: number;
  packedSize: number;
  size: number;
  offset: number;
}

export function* readZip(
  files: Files,
  codecs: Codecs,
  path: string,
  damaged: Damaged,
): Generator<ZipEntry> {
  using reader = files.open(path);
  const cursor = new ByteCursor(readDirectory(reader, damaged), damaged);
  while (cursor.left > 0) {
    const listed = readListed(cursor), { unixMode, size } = listed;
    const named = nameOf(listed.unicodeName ?? listed.storedName);
    // PowerShell 5 writes Windows' separator.
    const name = unixMode ? named.name : named.name.replaceAll("\\", "/");
    const memberDamaged: Damaged = (problem) => damaged(`the member ${quote(name)}: ${problem}`);
    if (listed.flags & ENCRYPTED) throw memberDamaged("it is encrypted");
    if (listed.method !== STORED && listed.method !== DEFLATED) {
      throw memberDamaged("it is compressed by another method than deflate");
    }
    const offset = contentOffset(reader, listed, memberDamaged);
    const content = (): Uint8Array => {
      using reader = files.open(path);
      return unpack(codecs, readAt(reader, offset, listed.packedSize), listed, memberDamaged);
    };
    yield {
      ...named,
      name,
      kind: kindOf(name, unixMode),
      mode: unixMode & 0o777 || 0o644,
      size,
      content,
    };
  }
}

function kindOf(name: string, unixMode: number): FileKind {
  if (name.endsWith("/")) return "directory";
  return (unixMode & 0o170000) === 0o120000 ? "symlink" : "file";
}

function readDirectory(reader: Reader, damaged: Damaged): Uint8Array {
  const cursorAt = (offset: number, length: number): ByteCursor =>
    new ByteCursor(readAt(reader, offset, length), damaged);
  const tailStart = Math.max(0, reader.info.size - END_SIZE - MAX_COMMENT_SIZE);
  const tail = cursorAt(tailStart, END_SIZE + MAX_COMMENT_SIZE);
  let end = tail.left - END_SIZE;
  for (; end >= 0; end--) {
    tail.at = end;
    if (tail.littleEndian(4) === END) break;
  }
  if (end < 0) throw damaged("it is no zip archive, or it is cut short");
  tail.skip(8);
  let size = tail.littleEndian(4), start = tail.littleEndian(4), directoryEnd = tailStart + end;

  const locator = cursorAt(Math.max(0, directoryEnd - ZIP64_LOCATOR_SIZE), ZIP64_LOCATOR_SIZE);
  if (locator.littleEndian(4) === ZIP64_LOCATOR) {
    locator.skip(4);
    directoryEnd = locator.littleEndian(8);
    const record = cursorAt(directoryEnd, ZIP64_END_SIZE);
    if (record.littleEndian(4) !== ZIP64_END) throw damaged("its Zip64 record is missing");
    record.skip(36);
    [size, start] = [record.littleEndian(8), record.littleEndian(8)];
  }
  // Programs disagree on which members an archive has when its directory is not where it says.
  if (start + size !== directoryEnd) throw damaged("its directory is not where it says");
  return readAt(reader, start, size);
}

function readListed(cursor: ByteCursor): Listed {
  if (cursor.littleEndian(4) !== DIRECTORY_ENTRY) throw cursor.damaged("its directory is garbled");
  const system = cursor.littleEndian(2) >> 8;
  cursor.skip(2);
  const flags = cursor.littleEndian(2), method = cursor.littleEndian(2);
  cursor.skip(4);
  const crc = cursor.littleEndian(4),
    packedSize = cursor.littleEndian(4),
    size = cursor.littleEndian(4);
  const nameSize = cursor.littleEndian(2), extraSize = cursor.littleEndian(2);
  const commentSize = cursor.littleEndian(2);
  cursor.skip(6);
  const mode = cursor.littleEndian(2), offset = cursor.littleEndian(4);
  const storedName = cursor.take(nameSize), unixMode = UNIX_SYSTEMS.includes(system) ? mode : 0;
  const listed: Listed = { storedName, unixMode, flags, method, crc, packedSize, size, offset };
  applyExtraFields(listed, new ByteCursor(cursor.take(extraSize), cursor.damaged));
  cursor.skip(commentSize);
  return listed;
}

function applyExtraFields(listed: Listed, fields: ByteCursor): void {
  while (fields.left >= 4) {
    const id = fields.littleEndian(2);
    const field = new ByteCursor(fields.take(fields.littleEndian(2)), fields.damaged);
    if (id === ZIP64_FIELD) {
      for (const key of ["size", "packedSize", "offset"] as const) {
        if (listed[key] === IN_ZIP64) listed[key] = field.littleEndian(8);
      }
    } else if (id === UNICODE_NAME_FIELD) {
      field.skip(1);
      if (field.littleEndian(4) === crc32(listed.storedName)) {
        listed.unicodeName = field.take(field.left);
      }
    }
  }
}

/** Some programs go by the header before a member, so it must agree with the directory. */
function contentOffset(reader: Reader, { offset, storedName }: Listed, damaged: Damaged): number {
  const header = new ByteCursor(
    readAt(reader, offset, LOCAL_HEADER_SIZE + storedName.length),
    damaged,
  );
  const signature = header.littleEndian(4);
  header.skip(22);
  const nameSize = header.littleEndian(2), extraSize = header.littleEndian(2);
  const agrees = signature === LOCAL_HEADER && nameSize === storedName.length &&
    textOf(header.take(nameSize)) === textOf(storedName);
  if (!agrees) throw damaged("its header differs from the directory");
  return offset + LOCAL_HEADER_SIZE + nameSize + extraSize;
}

function unpack(
  codecs: Codecs,
  packed: Uint8Array,
  { method, size, crc }: Listed,
  damaged: Damaged,
): Uint8Array {
  const content = method === STORED ? packed : codecs.inflate(packed, size, "raw");
  if (content?.length !== size || crc32(content) !== crc) throw damaged("its content is corrupt");
  return content;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  return crc;
});

/** Deno 1.41 has none to call. */
function crc32(bytes: Uint8Array): number {
  return ~bytes.reduce((crc, byte) => (crc >>> 8) ^ (CRC_TABLE[(crc ^ byte) & 0xff] ?? 0), -1) >>>
    0;
}
