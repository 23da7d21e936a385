// The worker threads of one hash queue. They only ever help: nothing depends on their living.

import type { Batch } from "./hash_batch.ts";

export class Crew implements Disposable {
  /** Each living worker, with the number of batches that it has not answered. */
  readonly #unanswered = new Map<Worker, number>();
  #wake: () => void = () => {};

  constructor(size: number, script: URL) {
    for (let hired = 0; hired < size; hired++) {
      try {
        this.#adopt(new Worker(script.href, { type: "module" }));
      } catch {
        return;
      }
    }
  }

  #adopt(worker: Worker): void {
    this.#unanswered.set(worker, 0);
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
  }

  offer(batch: Batch): void {
    if (this.#unanswered.size === 0) return;
    const message = batch.toMessage();
    for (const [worker, count] of this.#unanswered) {
      worker.postMessage(message);
      this.#unanswered.set(worker, count + 1);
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
