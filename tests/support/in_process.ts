// Runs a command line inside the test's own process, on a Host that the test may have altered.

import { parseArguments } from "../../lib/cli/parse.ts";
import { findCommand } from "../../lib/cli/table.ts";
import { WaybillError } from "../../lib/core/errors.ts";
import { createHost } from "../../lib/host/host.ts";
import { BASE_ENV } from "./scratch.ts";

/** It has the variables of a child process, so that the tester's own ROS settings change nothing. */
export const REAL_HOST = {
  ...await createHost(),
  env: (name) => BASE_ENV[name],
  envNames: () => Object.keys(BASE_ENV),
};

/** Returns the exit code and what `--json` would print. An untyped error is thrown on. */
export async function runInProcess(args: string[], { host = REAL_HOST, stdin = "" } = {}) {
  const { command, rest } = findCommand(args);
  let unread = new TextEncoder().encode(stdin);
  const read = (buffer) => {
    const piece = unread.subarray(0, buffer.length);
    buffer.set(piece);
    unread = unread.subarray(piece.length);
    return piece.length;
  };
  try {
    const context = { host: { ...host, stdin: { read } } };
    const { exitCode, data } = await command.run(parseArguments(command, rest), context);
    return { code: exitCode, data };
  } catch (error) {
    if (!(error instanceof WaybillError)) throw error;
    if (!command.recover) return { code: 2, data: { error: error.toJSON() } };
    await command.recover(rest, error, host);
    return { code: 0 };
  }
}
