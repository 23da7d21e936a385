import { MIB } from "../core/limits.ts";

/** In characters, counting each entry's own overhead. */
const CAPACITY = 8 * MIB, OVERHEAD = 400;

/** What an adapter remembers for later records, by id. Past its capacity the oldest are given up. */
export class Window<T> {
  private readonly entries = new Map<string, { value: T; size: number }>();
  private size = 0;

  get(id: string): T | undefined {
    return this.entries.get(id)?.value;
  }

  /** Adds or replaces an entry that holds `length` characters, and returns those given up for it. */
  put(id: string, value: T, length = 0): T[] {
    const size = length + id.length + OVERHEAD;
    const evicted: T[] = [];
    this.size += size - (this.entries.get(id)?.size ?? 0);
    this.entries.set(id, { value, size });
    if (this.size <= CAPACITY) return evicted;
    // Half goes at once, since a Map is slow to find its first entry after many deletions.
    for (const [oldest, entry] of this.entries) {
      if (this.size <= CAPACITY / 2 || oldest === id) break;
      this.take(oldest);
      evicted.push(entry.value);
    }
    return evicted;
  }

  take(id: string): T | undefined {
    const entry = this.entries.get(id);
    this.entries.delete(id);
    this.size -= entry?.size ?? 0;
    return entry?.value;
  }

  /** Removes and returns every entry, oldest first. */
  drain(): T[] {
    const values = Array.from(this.entries.values(), ({ value }) => value);
    this.entries.clear();
    this.size = 0;
    return values;
  }
}
