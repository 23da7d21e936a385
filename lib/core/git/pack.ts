// A pack: many objects in one file, most of them as deltas against others in it.

import { ByteCursor, type Damaged, hexOf, readAt } from "../bytes.ts";
import type { Codecs } from "../codecs.ts";
import type { Files, Reader } from "../files.ts";
import { formatCount, formatSize, MIB, pastLimit } from "../limits.ts";
import { inflateStart, inflateWhole } from "./deflated.ts";
import { applyDelta, readDistance, readSize, resultSize } from "./delta.ts";
import { damagedGit } from "./errors.ts";
import { MAX_DELTA_DEPTH, MAX_DELTA_OUTPUT } from "./limits.ts";
import {
  type GitObject,
  ID_SIZE,
  OBJECT_TYPES,
  type ObjectType,
  requireObjectSize,
} from "./object.ts";
import { PackIndex } from "./pack_index.ts";

/** The types of an entry that names its base by a distance back in the pack, or by an id. */
const OFFSET_DELTA = 6, ID_DELTA = 7;
const MAX_HEADER_SIZE = 32;
const CACHE_SIZE = 32 * MIB;
const REPACK = "Run `git repack -adf`";

/** `offset` is where its zlib stream starts, and `size` what that inflates to. */
type Entry = { offset: number; size: number } & ({ type: ObjectType } | { base: number });

/** The objects built last. Neighbouring objects mostly share their bases. */
export class BaseCache {
  readonly #objects = new Map<string, GitObject>();
  #size = 0;

  get(key: string): GitObject | undefined {
    return this.#objects.get(key);
  }

  add(key: string, object: GitObject): void {
    if (this.#size > CACHE_SIZE) {
      this.#objects.clear();
      this.#size = 0;
    }
    this.#objects.set(key, object);
    this.#size += object.content.buffer.byteLength + key.length;
  }
}

export class Pack {
  readonly index: PackIndex;
  readonly #path: string;
  readonly #damaged: Damaged;

  /** @param stem The path without `.pack` or `.idx`. */
  constructor(
    private readonly files: Files,
    private readonly codecs: Codecs,
    private readonly cache: BaseCache,
    stem: string,
  ) {
    this.index = new PackIndex(files, `${stem}.idx`);
    this.#path = `${stem}.pack`;
    this.#damaged = damagedGit(this.#path);
  }

  /** An object's size, without building it. */
  sizeAt(position: number): number {
    using reader = this.files.open(this.#path);
    const entry = this.#entryAt(reader, position);
    if ("type" in entry) return entry.size;
    return resultSize(
      inflateStart(this.codecs, reader, entry.offset, this.#damaged),
      this.#damaged,
    );
  }

  /** Builds an object, holding one delta at a time. `id` names it in errors. */
  objectAt(position: number, id: string): GitObject {
    using reader = this.files.open(this.#path);
    const inflate = (entry: Entry): Uint8Array => {
      requireObjectSize(id, entry.size);
      return inflateWhole(this.codecs, reader, entry, this.#damaged);
    };

    const deltas: [position: number, entry: Entry][] = [];
    let at = position, object: GitObject | undefined;
    while (!(object = this.cache.get(this.#key(at)))) {
      const entry = this.#entryAt(reader, at);
      if ("type" in entry) {
        this.cache.add(this.#key(at), { type: entry.type, content: inflate(entry) });
      } else if (deltas.push([at, entry]) > MAX_DELTA_DEPTH) {
        throw pastLimit(`The chain of deltas for ${id}`, formatCount(MAX_DELTA_DEPTH), REPACK);
      } else at = entry.base;
    }

    let output = 0;
    for (const [at, entry] of deltas.reverse()) {
      const delta = inflate(entry), size = resultSize(delta, this.#damaged);
      requireObjectSize(id, size);
      if ((output += delta.length + size) > MAX_DELTA_OUTPUT) {
        throw pastLimit(`The chain of deltas for ${id}`, formatSize(MAX_DELTA_OUTPUT), REPACK);
      }
      object = { type: object.type, content: applyDelta(object.content, delta, this.#damaged) };
      this.cache.add(this.#key(at), object);
    }
    return object;
  }

  #key(position: number): string {
    return `${position} ${this.#path}`;
  }

  #entryAt(reader: Reader, position: number): Entry {
    const cursor = new ByteCursor(readAt(reader, position, MAX_HEADER_SIZE), this.#damaged);
    // One bit says that the size goes on, three give the type, and four start the size.
    const first = cursor.byte(), code = (first >> 4) & 7, type = OBJECT_TYPES[code - 1];
    const size = (first & 15) + (first < 0x80 ? 0 : readSize(cursor) * 16);
    if (type) return { type, size, offset: position + cursor.at };
    let base: number | undefined;
    if (code === OFFSET_DELTA) base = position - readDistance(cursor);
    else if (code === ID_DELTA) base = this.index.offsetOf(hexOf(cursor.take(ID_SIZE)));
    else throw this.#damaged("an object has an unknown type");
    if (base === undefined || base < 0) throw this.#damaged("a delta's base is not in it");
    return { base, size, offset: position + cursor.at };
  }
}
