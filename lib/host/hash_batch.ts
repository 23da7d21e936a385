// A batch of files whose results lie in shared memory, so that any thread can take the next one.

import type { HashedFile } from "../core/host.ts";

export const BATCH_SIZE = 512;

/** What a worker needs to join in. Paths are joined by zero characters, which copies fastest. */
export interface BatchMessage {
  memory: SharedArrayBuffer;
  paths: string;
}

const DIGEST_LENGTH = 64;
/** Mode, mtime and inode. */
const NUMBERS = 3;
const NUMBERS_AT = BATCH_SIZE * DIGEST_LENGTH;
const STATES_AT = NUMBERS_AT + BATCH_SIZE * NUMBERS * Float64Array.BYTES_PER_ELEMENT;
const COUNTER_AT = STATES_AT + BATCH_SIZE;

const PENDING = 0, HASHED = 1, FAILED = 2;

const decoder = new TextDecoder();
/** Results are read in order, so a batch's digests become text all at once. */
let decoded: { batch: Batch; text: string } | undefined;

export class Batch {
  readonly #digests: Uint8Array;
  readonly #numbers: Float64Array;
  readonly #states: Uint8Array;
  readonly #counter: Int32Array;

  constructor(
    public paths: string[] = [],
    readonly memory: SharedArrayBuffer = new SharedArrayBuffer(COUNTER_AT + 4),
  ) {
    this.#digests = new Uint8Array(memory, 0, NUMBERS_AT);
    this.#numbers = new Float64Array(memory, NUMBERS_AT, BATCH_SIZE * NUMBERS);
    this.#states = new Uint8Array(memory, STATES_AT, BATCH_SIZE);
    this.#counter = new Int32Array(memory, COUNTER_AT, 1);
  }

  static fromMessage({ paths, memory }: BatchMessage): Batch {
    return new Batch(paths.split("\0"), memory);
  }

  toMessage(): BatchMessage {
    return { memory: this.memory, paths: this.paths.join("\0") };
  }

  /** Yields files that no other thread has taken. Only once the batch has all its paths. */
  *claims(): Generator<[slot: number, path: string]> {
    while (true) {
      const slot = Atomics.add(this.#counter, 0, 1), path = this.paths[slot];
      if (path === undefined) return;
      yield [slot, path];
    }
  }

  get unclaimed(): number {
    return Math.max(0, this.paths.length - Atomics.load(this.#counter, 0));
  }

  /** Whether some file has neither a result nor a failure yet. */
  get pending(): boolean {
    return this.paths.some((_, slot) => Atomics.load(this.#states, slot) === PENDING);
  }

  isHashed(slot: number): boolean {
    return Atomics.load(this.#states, slot) === HASHED;
  }

  /** The state is stored last, so a thread that dies midway leaves no half result. */
  store(slot: number, { sha256, mode, mtime, inode }: HashedFile): void {
    for (let at = 0; at < DIGEST_LENGTH; at++) {
      this.#digests[slot * DIGEST_LENGTH + at] = sha256.charCodeAt(at);
    }
    this.#numbers.set([mode, mtime, inode], slot * NUMBERS);
    Atomics.store(this.#states, slot, HASHED);
  }

  fail(slot: number): void {
    Atomics.store(this.#states, slot, FAILED);
  }

  /** Only once no file of the batch is pending. */
  load(slot: number): HashedFile {
    if (!this.isHashed(slot)) throw new Error("a digest was asked for before it was made");
    if (decoded?.batch !== this) {
      decoded = { batch: this, text: decoder.decode(this.#digests.slice()) };
    }
    return {
      sha256: decoded.text.slice(slot * DIGEST_LENGTH, (slot + 1) * DIGEST_LENGTH),
      mode: this.#numbers[slot * NUMBERS] ?? 0,
      mtime: this.#numbers[slot * NUMBERS + 1] ?? 0,
      inode: this.#numbers[slot * NUMBERS + 2] ?? 0,
    };
  }
}
