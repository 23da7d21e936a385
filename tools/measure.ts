// Wall time and peak memory of one command.

import { KIB } from "../lib/core/limits.ts";
import { run } from "./common.ts";

const HAS_GNU_TIME = run(["time", "--version"])?.code === 0;

export interface Sample {
  seconds: number;
  /** NaN without GNU time. */
  mebibytes: number;
}

/** @throws If the command does not give the exit code `exit`. */
export function measure(command: readonly string[], cwd: string, exit = 0): Sample {
  const start = performance.now();
  const done = run(HAS_GNU_TIME ? ["time", "-qf", "%M", ...command] : command, { cwd });
  if (done?.code !== exit) {
    throw new Error(
      `${command.join(" ")} gave exit ${done?.code}:\n${
        done?.stdout.slice(0, 2000)
      }${done?.stderr}`,
    );
  }
  return { seconds: (performance.now() - start) / 1000, mebibytes: parseInt(done.stderr) / KIB };
}

export function formatMemory(mebibytes: number): string {
  return Number.isNaN(mebibytes) ? "unknown" : `${Math.round(mebibytes)} MiB`;
}
