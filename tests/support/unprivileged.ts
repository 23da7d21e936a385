// Runs waybill as a user whom permissions bind. Root reads and writes everything.

import { cpSync } from "node:fs";
import { EXECUTABLE, PERMISSIONS, REPOSITORY, type RunOptions, type Scratch } from "./scratch.ts";

const NOBODY = 65534;

/** Hands the scratch folder to an ordinary user, and returns a way to run waybill as that user. */
export async function asOrdinaryUser(scratch: Scratch) {
  if (Deno.uid() !== 0) {
    return (args: string[], options: RunOptions = {}) => scratch.run(args, options);
  }

  await scratch.exec(["chown", "-R", `${NOBODY}:${NOBODY}`, scratch.dir], { exit: 0 });
  // Root's home, where Deno or the checkout may lie, is closed to others.
  const home = scratch.path(".home");
  Deno.mkdirSync(home);
  Deno.chownSync(home, NOBODY, NOBODY);
  Deno.copyFileSync(EXECUTABLE || Deno.execPath(), `${home}/program`);
  const program = [`${home}/program`];
  if (!EXECUTABLE) {
    for (const name of ["cli.ts", "deno.json", "lib"]) {
      cpSync(`${REPOSITORY}/${name}`, `${home}/${name}`, { recursive: true });
    }
    program.push("run", ...PERMISSIONS, `${home}/cli.ts`);
  }
  await scratch.exec(["chmod", "-R", "a+rX", home], { exit: 0 });
  return (args: string[], options: RunOptions = {}) =>
    scratch.exec([...program, ...args], {
      ...options,
      uid: NOBODY,
      env: { HOME: home, DENO_DIR: `${home}/cache`, XDG_CACHE_HOME: home, ...options.env },
    });
}
