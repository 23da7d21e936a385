// The worker threads of one hash queue. They only ever help: nothing depends on their living.

import type { Batch } from "./hash_batch.ts";

/** Twice what a worker takes. */
const SPARE_DESCRIPTORS = 16;

/** A worker that starts without enough of them does not throw: the whole process panics. */
function requireSpareDescriptors(folder: string): void {
  const opened: Deno.FsFile[] = [];
  try {
    while (opened.length < SPARE_DESCRIPTORS) opened.push(Deno.openSync(folder));
  } finally {
    for (const each of opened) each.close();
  }
}

export class Crew implements Disposable {
  /** How many were asked for, whether or not they started or still live. */
  hired = 0;
  /** Each living worker, with the number of batches that it has not answered. */
  readonly #unanswered = new Map<Worker, number>();
  #wake: () => void = () => {};

  constructor(private readonly script: URL) {}

  /**
   * Starts one more worker on `batches`. This thread stands still meanwhile.
   *
   * @param folder Any that can be opened.
   */
  hire(batches: Iterable<Batch>, folder: string): void {
    this.hired++;
    let worker: Worker;
    try {
      requireSpareDescriptors(folder);
      worker = new Worker(this.script.href, { type: "module" });
    } catch {
      return;
    }
    worker.onmessage = () => {
      const count = this.#unanswered.get(worker);
      if (count !== undefined) this.#unanswered.set(worker, count - 1);
      this.#wake();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      this.#unanswered.delete(worker);
      this.#wake();
    };
    this.#unanswered.set(worker, 0);
    for (const batch of batches) this.offer(batch, [worker]);
  }

  offer(batch: Batch, workers: Iterable<Worker> = this.#unanswered.keys()): void {
    for (const worker of workers) {
      worker.postMessage(batch.toMessage());
      this.#unanswered.set(worker, (this.#unanswered.get(worker) ?? 0) + 1);
    }
  }

  /** Whether a living worker may still deliver a result. */
  get busy(): boolean {
    return [...this.#unanswered.values()].some((count) => count > 0);
  }

  /** Returns when a worker answers or dies, or after `patience` milliseconds. */
  async news(patience: number): Promise<void> {
    const timer = setTimeout(() => this.#wake(), patience);
    await new Promise<void>((resolve) => this.#wake = resolve);
    clearTimeout(timer);
  }

  [Symbol.dispose](): void {
    for (const worker of this.#unanswered.keys()) worker.terminate();
    this.#unanswered.clear();
  }
}
