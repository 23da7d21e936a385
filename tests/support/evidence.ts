// A small workspace in `ws`, and the evidence commands on it.

import { begin } from "../../lib/evidence/begin.ts";
import { finish } from "../../lib/evidence/finish.ts";
import { tests } from "../../lib/evidence/tests.ts";
import { REAL_HOST } from "./in_process.ts";
import { type RunOptions, Scratch } from "./scratch.ts";
import { eachRow } from "./table.ts";

export class Workspace extends Scratch {
  constructor() {
    super();
    this.write("ws/src/arm/limits.yaml", "speed: 1\n");
    this.write("ws/src/arm/node.py", "RATE = 10\n");
  }

  begin(
    more: string[] = [],
    { record = "rec", ...options }: RunOptions & { record?: string } = {},
  ) {
    const args = [
      "--workspace",
      "ws",
      "--output",
      record,
      "--scope",
      "arm",
      "--command",
      "make test",
    ];
    return this.json(["evidence", "begin", ...args, ...more], { exit: 0, ...options });
  }

  finish(
    more: string[] = [],
    { record = "rec", code = 0, ...options }: RunOptions & { record?: string; code?: number } = {},
  ) {
    this.write("run.log", "done\n");
    const args = [record, "--exit-code", String(code), "--log", "run.log"];
    return this.json(["evidence", "finish", ...args, ...more], { exit: 0, ...options });
  }

  inspect(exit: number, more: string[] = [], options: RunOptions = {}) {
    return this.json(["evidence", "inspect", "rec", ...more], { exit, ...options });
  }

  /** Begins and finishes `rec`. */
  async record(more: string[] = [], options: RunOptions = {}) {
    await this.begin(more, options);
    return await this.finish([], options);
  }

  editManifest(edit: (manifest) => void) {
    const manifest = this.load("rec/manifest.json");
    edit(manifest);
    this.write("rec/manifest.json", JSON.stringify(manifest));
  }
}

export function workspaceTest(name: string, body: (ws: Workspace) => void | Promise<void>) {
  Deno.test(name, async () => {
    using ws = new Workspace();
    await body(ws);
  });
}

export const noteCodes = (report) => report.observed.notes.map((note) => note.code);
export const reasons = (report) => report.observed.reasons.join("\n");
/** Each change as `KIND NAME`. */
export const changes = (report) => report.observed.details.map((d) => `${d.change} ${d.name}`);

export const suite = (...cases) =>
  `<testsuites><testsuite>${cases.join("")}</testsuite></testsuites>`;
export const OK = '<testcase classname="arm" name="ok"/>';
export const BAD = '<testcase classname="arm" name="bad"><failure>no</failure></testcase>';
export const SKIPPED = '<testcase name="hw"><skipped/></testcase>';

/** The same workspace, with the operations called in this process and on a clock that can be set. */
export class Bench extends Workspace {
  /** How far waybill's clock is from the true one, in milliseconds. */
  clockError = 0;
  variables = {};
  readonly host = {
    ...REAL_HOST,
    cwd: () => this.path("ws"),
    now: () => new Date(Date.now() + this.clockError),
    env: (name) => this.variables[name],
    envNames: () => Object.keys(this.variables),
  };

  open(name = "rec", options = {}, origin = undefined) {
    const fixed = {
      workspace: this.path("ws"),
      output: this.path(name),
      scope: "s",
      command: "make test",
    };
    return begin(this.host, { ...fixed, ...options }, origin);
  }

  close(name = "rec", options = {}, extras = {}) {
    const fixed = { record: this.path(name), exitCode: 0, log: "/dev/null" };
    return finish(this.host, { ...fixed, ...options }, extras);
  }

  /** Begins a record, writes these files of the workspace, and finishes it. */
  async cycle(name, options = {}, files = {}) {
    await this.open(name, options);
    for (const [path, content] of Object.entries(files)) this.write(`ws/${path}`, content);
    return await this.close(name);
  }

  /** Both verdicts: that on the record, and that on its tests. */
  judge(name = "rec", options = {}) {
    return tests(this.host, { record: this.path(name), ...options });
  }

  /** Sets a file's date to so many seconds from now. */
  date(path, seconds) {
    const time = new Date(Date.now() + 1000 * seconds);
    Deno.utimeSync(this.path(path), time, time);
  }

  addPackage(folder, name = folder.split("/").at(-1)) {
    this.write(`ws/${folder}/package.xml`, `<package format="3"><name>${name}</name></package>`);
  }
}

export function benchTest(name: string, body: (bench: Bench) => void | Promise<void>) {
  Deno.test(name, async () => {
    using bench = new Bench();
    await body(bench);
  });
}

/** A table test in which each row gets a workspace of its own. */
export function benchTable(name: string, rows, check: (bench: Bench, row) => Promise<void>) {
  Deno.test(name, () =>
    eachRow(rows, async (row) => {
      using bench = new Bench();
      await check(bench, row);
    }));
}
