import { utf8 } from "../core/text.ts";
import type { Stream } from "../host/terminal.ts";
import { printable } from "../render/text.ts";

const QUIET_MS = 1000;
const INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

interface Progress {
  report(describe: () => string): void;
  /** Takes the line away again, before anything else is printed. */
  clear(): void;
}

/** One self-replacing line, shown on a terminal only, and only once work has lasted a second. */
export function createProgress(
  stream: Stream,
  now: () => number = () => performance.now(),
): Progress {
  let due = now() + QUIET_MS, shown = false;
  return {
    report(describe) {
      if (!stream.isTerminal || now() < due) return;
      due = now() + INTERVAL_MS;
      shown = true;
      stream.write([utf8(CLEAR_LINE + printable(describe()).slice(0, 78))]);
    },
    clear() {
      if (shown) stream.write([utf8(CLEAR_LINE)]);
      shown = false;
    },
  };
}
