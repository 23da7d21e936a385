/** Seeded randomness, so that a failing case can be run again. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** A whole number from 0 to `bound - 1`, by xorshift. */
  below(bound: number) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return Math.floor((this.#state >>> 0) / 2 ** 32 * bound);
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)];
  }

  /** Up to `most` values from `make`. */
  list<T>(most: number, make: () => T): T[] {
    return Array.from({ length: this.below(most + 1) }, make);
  }

  /** Up to `most` of the pieces, joined. */
  text(pieces: ArrayLike<string>, most: number) {
    return this.list(most, () => this.pick(pieces)).join("");
  }

  bytes(count: number) {
    return Uint8Array.from({ length: count }, () => this.below(256));
  }
}
