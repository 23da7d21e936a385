// A small workspace in `ws`, and the evidence commands on it.

import { type RunOptions, Scratch } from "./scratch.ts";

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
