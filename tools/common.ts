// What the tasks share.

import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, type ParseArgsConfig } from "node:util";

export const ROOT: string = fileURLToPath(new URL("..", import.meta.url)).replace(/\/$/, "");

/** All that waybill may do on Deno 2. Running programs and using the network are not among them. */
export const PERMISSIONS: readonly string[] = ["--allow-read", "--allow-write", "--allow-env"];

/** The worker, which nothing imports, and then the program. */
export const ENTRIES: readonly string[] = ["lib/host/hash_worker.ts", "cli.ts"];

/** The command line that runs waybill from source. */
export const FROM_SOURCE: readonly string[] = [
  Deno.execPath(),
  "run",
  ...PERMISSIONS,
  `${ROOT}/cli.ts`,
];

/** A path as the user typed it. `deno task` has moved to the checkout since. */
export function typedPath(path: string): string {
  return resolve(Deno.env.get("INIT_CWD") ?? ".", path);
}

export function fail(message: string): never {
  console.error(message);
  Deno.exit(2);
}

/** Exits after printing `usage`, for `--help` and for a flag that is not among `options`. */
export function parseFlags<Options extends ParseArgsConfig["options"]>(
  options: Options,
  usage: string,
): ReturnType<typeof parseArgs<{ options: Options }>>["values"] {
  if (Deno.args.includes("--help")) {
    console.log(usage);
    Deno.exit(0);
  }
  try {
    return parseArgs({ args: Deno.args, options }).values;
  } catch (error) {
    fail(`${error instanceof Error ? error.message : error}\n\n${usage}`);
  }
}

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs a program to its end. `undefined` if there is no such program. */
export function run(
  [program = "", ...args]: readonly string[],
  options: Pick<Deno.CommandOptions, "cwd" | "env"> = {},
): Finished | undefined {
  try {
    const { code, stdout, stderr } = new Deno.Command(program, { args, ...options }).outputSync();
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Runs `work` in a new folder, which is then removed. */
export function inTemporaryFolder<T>(work: (folder: string) => T): T {
  const folder = Deno.makeTempDirSync({ prefix: "waybill-" });
  try {
    return work(folder);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
