// The process around the command line: its arguments, its output streams and its exit code.

import { HostError, WaybillError } from "../core/errors.ts";
import { concatBytes } from "../core/read.ts";
import { hostError } from "./errno.ts";
import { whenReady } from "./waiting.ts";

const LOST_OUTPUT =
  "Send it elsewhere. Only the output was lost: what the command stores is stored";

/** A pipe takes a write of up to this size whole, or not at all. */
const PIPE_BUF = 4096;
const NEWLINE = 0x0a;

export interface Stream {
  readonly isTerminal: boolean;
  /** Writes it all, however slow the reader. Once that has gone, as after `| head`, it writes nothing. */
  write(content: Iterable<Uint8Array>): void;
}

/**
 * When a non-blocking pipe fills up, Deno throws without saying how much it wrote or kept back.
 * So each piece is one that it passes on in a single write: whole lines, or a full `PIPE_BUF`.
 */
function* atomicPieces(content: Iterable<Uint8Array>): Generator<Uint8Array> {
  let rest: Uint8Array = new Uint8Array();
  for (const bytes of content) {
    for (rest = concatBytes([rest, bytes]); rest.length > PIPE_BUF;) {
      const end = rest.lastIndexOf(NEWLINE, PIPE_BUF - 1) + 1 || PIPE_BUF;
      yield rest.subarray(0, end);
      rest = rest.subarray(end);
    }
  }
  yield rest;
}

function stream(target: typeof Deno.stdout, name: string): Stream {
  let closed = false;
  return {
    isTerminal: target.isTerminal(),
    write(content) {
      for (const piece of atomicPieces(content)) {
        try {
          for (let at = 0; at < piece.length && !closed;) {
            at += whenReady(() => target.writeSync(piece.subarray(at)));
          }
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
