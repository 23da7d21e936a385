// A temporary folder with real files, and the real program run inside it.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { equal } from "./assert.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");
export const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env"];

/** The executable under test, when `WAYBILL` names one. Otherwise tests run the source. */
export const EXECUTABLE = Deno.env.get("WAYBILL") && Deno.realPathSync(Deno.env.get("WAYBILL"));
export const PROGRAM = EXECUTABLE
  ? [EXECUTABLE]
  : [Deno.execPath(), "run", ...PERMISSIONS, join(REPOSITORY, "cli.ts")];

/** All that a child inherits, so that the tester's own ROS settings change nothing. */
export const BASE_ENV = Object.fromEntries(
  ["PATH", "HOME", "DENO_DIR", "XDG_CACHE_HOME"]
    .map((name) => [name, Deno.env.get(name)]).filter(([, value]) => value !== undefined),
);

export interface RunOptions {
  /** Asserted when given. */
  exit?: number;
  env?: Record<string, string>;
  stdin?: string | Uint8Array;
  /** Relative to the scratch folder. */
  cwd?: string;
  uid?: number;
}

const toBytes = (content) =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

export class Scratch {
  readonly dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "waybill-test-" }));

  path(name = ".") {
    return join(this.dir, name);
  }

  /** Writes a file, with its parents, and returns its absolute path. */
  write(name: string, content: string | Uint8Array) {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    Deno.writeFileSync(this.path(name), toBytes(content));
    return this.path(name);
  }

  link(name: string, target: string) {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    Deno.symlinkSync(target, this.path(name));
  }

  read(name: string) {
    return Deno.readTextFileSync(this.path(name));
  }

  load(name: string) {
    return JSON.parse(this.read(name));
  }

  list(name = ".") {
    return Array.from(Deno.readDirSync(this.path(name)), (entry) => entry.name).sort();
  }

  remove(name: string) {
    Deno.removeSync(this.path(name), { recursive: true });
  }

  /** Runs any program. */
  async exec([program, ...args]: string[], options: RunOptions = {}) {
    const child = new Deno.Command(program, {
      args,
      cwd: this.path(options.cwd),
      clearEnv: true,
      env: { ...BASE_ENV, ...options.env },
      uid: options.uid,
      gid: options.uid,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    // A program may exit without reading its input.
    const fed = ReadableStream.from([toBytes(options.stdin ?? "")]).pipeTo(child.stdin)
      .catch(() => {});
    const output = await child.output();
    await fed;
    const [stdout, stderr] = [output.stdout, output.stderr].map((b) => new TextDecoder().decode(b));
    if (options.exit !== undefined) {
      const seen = `${args.join(" ")}\nexit ${output.code}\n${stdout.slice(0, 3000)}\n${stderr}`;
      equal(output.code, options.exit, seen);
    }
    return { code: output.code, signal: output.signal, stdout, stderr };
  }

  /** Runs a shell script that must succeed, in which `waybill` is the program under test. */
  sh(script: string, options: RunOptions = {}) {
    const words = PROGRAM.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
    return this.exec(["sh", "-ec", `waybill() { ${words} "$@"; }\n${script}`], {
      exit: 0,
      ...options,
    });
  }

  /** Runs waybill. */
  run(args: string[], options: RunOptions = {}) {
    return this.exec([...PROGRAM, ...args], options);
  }

  /** Runs waybill with `--json`, and parses what it prints. */
  async json(args: string[], options: RunOptions = {}) {
    return JSON.parse((await this.run([...args, "--json"], options)).stdout);
  }

  [Symbol.dispose]() {
    try {
      this.remove(".");
    } catch {
      // A test left a folder that its owner may not enter.
      new Deno.Command("chmod", { args: ["-R", "u+rwX", this.dir] }).outputSync();
      this.remove(".");
    }
  }
}

/** A test that gets a scratch folder of its own. */
export function scratchTest(name: string, body: (scratch: Scratch) => void | Promise<void>) {
  Deno.test(name, async () => {
    using scratch = new Scratch();
    await body(scratch);
  });
}
