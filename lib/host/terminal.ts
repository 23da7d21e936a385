// The process around the command line: its arguments, its output streams and its exit code.

import { HostError, WaybillError } from "../core/errors.ts";
import { hostError } from "./errno.ts";

const LOST_OUTPUT =
  "Send it elsewhere. Only the output was lost: what the command stores is stored";

export interface Stream {
  readonly isTerminal: boolean;
  /** Writes all of `bytes`. Once the reader has gone, as after `| head`, it writes nothing. */
  write(bytes: Uint8Array): void;
}

function stream(target: typeof Deno.stdout, name: string): Stream {
  let closed = false;
  return {
    isTerminal: target.isTerminal(),
    write(bytes) {
      for (let at = 0; at < bytes.length && !closed;) {
        try {
          at += target.writeSync(bytes.subarray(at));
        } catch (cause) {
          const error = hostError("write", name, cause);
          if (error instanceof HostError && error.errno === "EPIPE") closed = true;
          else throw new WaybillError("io", error.message, { cause, remedy: LOST_OUTPUT });
        }
      }
    },
  };
}

export const stdout: Stream = stream(Deno.stdout, "standard output");
export const stderr: Stream = stream(Deno.stderr, "standard error");

export function colourAllowed(): boolean {
  return !Deno.noColor;
}

export function runtimeName(): string {
  return `Deno ${Deno.version.deno}, ${Deno.build.target}`;
}

/** Runs `main` and exits with its code. Deno would exit 1 on a stray error, which reads as a verdict. */
export async function runProgram(main: (args: string[]) => Promise<number>): Promise<never> {
  const crash = (cause: unknown): never => {
    console.error(`waybill: Internal error: ${JSON.stringify(String(cause))}. Nothing was judged.`);
    Deno.exit(2);
  };
  addEventListener("error", (event) => crash(event.error));
  addEventListener("unhandledrejection", (event) => crash(event.reason));
  Deno.exit(await main(Deno.args).catch(crash));
}
