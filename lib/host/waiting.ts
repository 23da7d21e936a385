// Waits that keep a call synchronous.

import { errnoOf } from "./errno.ts";

const POLL_MS = 2;

function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
}

/** Repeats a read or a write for as long as a non-blocking pipe is not ready for it. */
export function whenReady<T>(work: () => T): T {
  for (;; pause()) {
    try {
      return work();
    } catch (cause) {
      if (errnoOf(cause) !== "EAGAIN") throw cause;
    }
  }
}

/** Whether `holds` stays true for `milliseconds`. It does not depend on the wall clock. */
export function lasts(holds: () => boolean, milliseconds: number): boolean {
  for (const end = performance.now() + milliseconds; holds(); pause()) {
    if (performance.now() >= end) return true;
  }
  return false;
}
