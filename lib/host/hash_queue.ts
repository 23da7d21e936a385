// Hashes files on this thread, with workers beside it once there is enough to repay their start.
//
// Whatever a worker leaves undone, for any reason, this thread does itself. So a result is never
// missing, and never depends on the number of threads.

import { attempt, quote, WaybillError } from "../core/errors.ts";
import type { HashedFile, HashQueue, Host } from "../core/host.ts";
import { formatCount, KIB, MIB } from "../core/limits.ts";
import { dirname } from "../core/paths.ts";
import { Batch, BATCH_SIZE } from "./hash_batch.ts";
import { Crew } from "./hash_crew.ts";
import { hashFile, type HashTools } from "./hash_file.ts";

/** Each thread costs memory, and past this many the disk or the walk is the limit. */
const MAX_THREADS = 8;
/** Opening and checking a file takes about as long as hashing this many bytes. */
const FILE_COST = 48 * KIB;
/** Starting a worker takes about as long as hashing this many bytes, and stalls this thread too. */
const WORKER_COST = 96 * MIB;
/** With more batches than this open, the caller's walk pauses to help, which bounds memory. */
const MAX_OPEN_BATCHES = 16;

type Surroundings = Pick<Host, "progress" | "env"> & HashTools;

export class SharedHashQueue implements HashQueue {
  readonly failures: Map<number, WaybillError> = new Map();
  readonly #batches: Batch[] = [];
  /** The full batches that may still lack a result, each with its first ticket. */
  readonly #open = new Map<Batch, number>();
  #filling: string[] = [];
  #added = 0;
  #latest = ".";
  #bytesMet = 0;
  #filesMet = 0;
  readonly #crew: Crew;
  readonly #threads: number;
  readonly #started = Date.now();

  constructor(
    private readonly host: Surroundings,
    workerScript: URL = new URL("./hash_worker.ts", import.meta.url),
  ) {
    this.#threads = threadCount(host);
    this.#crew = new Crew(workerScript);
  }

  add(path: string): number {
    const ticket = this.#added++;
    this.#latest = path;
    if (this.#filling.push(path) < BATCH_SIZE) return ticket;
    this.#seal();
    // A walk that has come this far is taken to have as far to go, and to cost as much again.
    this.#hireFor(3 * this.#added * FILE_COST);
    for (const [batch, first] of this.#open) {
      if (this.#open.size <= MAX_OPEN_BATCHES) break;
      this.#help(batch, first);
      if (!batch.pending) this.#close(batch, first);
    }
    this.host.progress(this.#describe);
    return ticket;
  }

  async drain(): Promise<void> {
    if (this.#filling.length > 0) this.#seal();
    // Workers go from the oldest batch on, so this thread meets them only once.
    for (const [batch, first] of [...this.#open].reverse()) this.#help(batch, first);
    while (this.#crew.busy && [...this.#open.keys()].some((batch) => batch.pending)) {
      await this.#crew.news(200);
      this.host.progress(this.#describe);
    }
    for (const [batch, first] of this.#open) this.#close(batch, first);
  }

  result(ticket: number): HashedFile {
    const batch = this.#batches[Math.floor(ticket / BATCH_SIZE)];
    if (!batch) throw new Error(`no file has the ticket ${ticket}`);
    return batch.load(ticket % BATCH_SIZE);
  }

  /** Stops the workers. Results stay readable. */
  [Symbol.dispose](): void {
    this.#crew[Symbol.dispose]();
  }

  #seal(): void {
    const batch = new Batch(this.#filling);
    this.#filling = [];
    this.#open.set(batch, this.#batches.length * BATCH_SIZE);
    this.#batches.push(batch);
    this.#crew.offer(batch);
  }

  /**
   * With n threads, one more saves 1/(n+1) of the work that is left and wastes two threads' time
   * for its start. So it pays when more than 2n starts' worth is left.
   */
  #hireFor(bytesLeft: number): void {
    const crew = this.#crew;
    while (
      crew.hired + 1 < this.#threads && crew.hired < this.#unclaimed() &&
      bytesLeft > 2 * (crew.hired + 1) * WORKER_COST
    ) crew.hire(this.#open.keys(), dirname(this.#latest));
  }

  #help(batch: Batch, first: number): void {
    for (const [slot, path] of batch.claims()) this.#hash(batch, slot, path, first + slot);
  }

  /** Hashes what workers failed at or abandoned, then lets go of the paths. */
  #close(batch: Batch, first: number): void {
    batch.paths.forEach((path, slot) => {
      if (batch.isHashed(slot) || this.failures.has(first + slot)) return;
      this.#hash(batch, slot, path, first + slot);
    });
    batch.paths = [];
    this.#open.delete(batch);
  }

  #hash(batch: Batch, slot: number, path: string, ticket: number): void {
    const result = attempt(() => hashFile(path, this.host, this.#onRead));
    if (result instanceof WaybillError) {
      this.failures.set(ticket, result);
      batch.fail(slot);
    } else batch.store(slot, result);
  }

  /** Sizes are only known on opening, so the files met so far stand for the others. */
  readonly #onRead = (size: number, offset: number): void => {
    if (offset === 0 && this.#crew.hired + 1 < this.#threads) {
      const meanSize = (this.#bytesMet += size) / ++this.#filesMet;
      this.#hireFor(size + this.#unclaimed() * (FILE_COST + meanSize));
    }
    this.host.progress(this.#describe);
  };

  #unclaimed(): number {
    let count = 0;
    for (const batch of this.#open.keys()) count += batch.unclaimed;
    return count;
  }

  readonly #describe = (): string => {
    const reached = this.#added - this.#filling.length - this.#unclaimed();
    const seconds = Math.round((Date.now() - this.#started) / 1000);
    return `Hashing file ${formatCount(reached)} of ${
      formatCount(this.#added)
    } found (${seconds} s)`;
  };
}

function threadCount(host: Surroundings): number {
  const chosen = host.env("WAYBILL_THREADS");
  if (!chosen) return Math.min(navigator.hardwareConcurrency, MAX_THREADS);
  if (/^[1-9]\d*$/.test(chosen)) return Math.min(Number(chosen), MAX_THREADS);
  throw new WaybillError("usage", `WAYBILL_THREADS is ${quote(chosen)}, which is no thread count`, {
    remedy: `Set it to a number from 1 to ${MAX_THREADS}, or unset it`,
  });
}
