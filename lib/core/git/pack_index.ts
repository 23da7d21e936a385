// A pack's `.idx` file, versions 1 and 2: the sorted ids, and where each object lies in the pack.
// It is searched on disk, so its size does not matter.

import { ByteCursor, type Damaged, hexOf, readAt } from "../bytes.ts";
import type { Files, Reader } from "../files.ts";
import { damagedGit } from "./errors.ts";
import { ID_SIZE } from "./object.ts";

const VERSION_2_MAGIC = 0xff744f63;
const FANOUT_SIZE = 256 * 4;
/** In version 2, an offset from here up is the number of an entry in a table of longer ones. */
const LONG_OFFSET = 0x80000000;

export class PackIndex {
  readonly #damaged: Damaged;
  readonly #isVersion2: boolean;
  /** For each first byte, how many ids start with that one or a lower one. */
  readonly #fanout: number[];
  readonly #count: number;
  /** Where the tables after the fanout start. */
  readonly #start: number;

  constructor(private readonly files: Files, private readonly path: string) {
    using reader = files.open(path);
    this.#damaged = damagedGit(path);
    const cursor = new ByteCursor(readAt(reader, 0, 8 + FANOUT_SIZE), this.#damaged);
    this.#isVersion2 = cursor.bigEndian(4) === VERSION_2_MAGIC;
    if (!this.#isVersion2) cursor.at = 0;
    else if (cursor.bigEndian(4) !== 2) throw this.#damaged("its version is unknown");
    this.#fanout = Array.from({ length: 256 }, () => cursor.bigEndian(4));
    this.#count = this.#fanout[255] ?? 0;
    this.#start = cursor.at;
  }

  /** Where an object starts in the pack, if it is there. */
  offsetOf(id: string): number | undefined {
    const [first, end] = this.#bucket(id);
    if (first === end) return undefined;
    using reader = this.files.open(this.path);
    const position = this.#search(reader, id);
    const found = position < end && this.#idAt(reader, position) === id;
    return found ? this.#offsetAt(reader, position) : undefined;
  }

  /** The ids that start with two or more hex digits. */
  *idsFrom(prefix: string): Generator<string> {
    using reader = this.files.open(this.path);
    const [, end] = this.#bucket(prefix);
    for (let position = this.#search(reader, prefix); position < end; position++) {
      const id = this.#idAt(reader, position);
      if (!id.startsWith(prefix)) return;
      yield id;
    }
  }

  #bucket(id: string): [first: number, end: number] {
    const byte = parseInt(id.slice(0, 2), 16);
    return [this.#fanout[byte - 1] ?? 0, this.#fanout[byte] ?? 0];
  }

  /** The position of the first id that is not below `id`. */
  #search(reader: Reader, id: string): number {
    let [low, high] = this.#bucket(id);
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.#idAt(reader, middle) < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #idAt(reader: Reader, position: number): string {
    const at = this.#isVersion2 ? position * ID_SIZE : position * (4 + ID_SIZE) + 4;
    return hexOf(this.#field(reader, at, ID_SIZE).take(ID_SIZE));
  }

  /** Version 2 has a table each of ids, checksums, offsets and long offsets. Version 1 has pairs. */
  #offsetAt(reader: Reader, position: number): number {
    if (!this.#isVersion2) return this.#field(reader, position * (4 + ID_SIZE), 4).bigEndian(4);
    const offsets = this.#count * (ID_SIZE + 4), longOffsets = offsets + this.#count * 4;
    const offset = this.#field(reader, offsets + position * 4, 4).bigEndian(4);
    if (offset < LONG_OFFSET) return offset;
    return this.#field(reader, longOffsets + (offset - LONG_OFFSET) * 8, 8).bigEndian(8);
  }

  #field(reader: Reader, at: number, size: number): ByteCursor {
    return new ByteCursor(readAt(reader, this.#start + at, size), this.#damaged);
  }
}
