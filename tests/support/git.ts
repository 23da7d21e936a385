// The real git, with none of the tester's own configuration. Only tests/integration may use it.

import { REAL_HOST, runInProcess } from "./in_process.ts";
import { Scratch } from "./scratch.ts";

export class GitScratch extends Scratch {
  readonly env = {
    HOME: this.path("home"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "3",
    GIT_CONFIG_KEY_0: "protocol.file.allow",
    GIT_CONFIG_VALUE_0: "always",
    GIT_CONFIG_KEY_1: "init.defaultBranch",
    GIT_CONFIG_VALUE_1: "main",
    // Otherwise git may go on repacking after a command returns, while a test reads or removes it.
    GIT_CONFIG_KEY_2: "gc.autoDetach",
    GIT_CONFIG_VALUE_2: "false",
    GIT_AUTHOR_NAME: "test",
    GIT_AUTHOR_EMAIL: "test@example.test",
    GIT_COMMITTER_NAME: "test",
    GIT_COMMITTER_EMAIL: "test@example.test",
  };
  /** Sees the same settings as git does. */
  readonly host = { ...REAL_HOST, env: (name) => this.env[name], envNames: () => [] };

  /** Runs a script in which `commit` commits all that is there. Returns what it prints. */
  async git(script: string, cwd = ".") {
    const helpers = `mkdir -p "$HOME"; commit() { git add -A; git commit -qm change; }`;
    return (await this.sh(`${helpers}\n${script}`, { env: this.env, cwd })).stdout.trimEnd();
  }

  /** Runs waybill in this process, so paths must be absolute. */
  waybill(...args: string[]) {
    return runInProcess(args, { host: this.host });
  }
}

export function gitTest(name: string, body: (scratch: GitScratch) => Promise<void>) {
  Deno.test(name, async () => {
    using scratch = new GitScratch();
    await body(scratch);
  });
}
