// A real kill -9, which strace delivers on entering a chosen system call.

import { cpSync } from "node:fs";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { projectTest } from "../support/project.ts";
import { PROGRAM } from "../support/scratch.ts";

/** `?` passes over those that a CPU lacks. */
const CALLS = ["?rename,?renameat,?renameat2", "fsync", "?unlink,unlinkat"];

projectTest("prune killed at any system call leaves each record whole or gone", async (project) => {
  for (const rate of [1, 2, 3]) {
    project.edit(rate);
    await project.test();
  }
  cpSync(project.path(".waybill"), project.path("whole"), { recursive: true });
  const counts = new Set();
  for (const calls of CALLS) {
    for (let nth = 1;; nth++) {
      project.remove(".waybill");
      cpSync(project.path("whole"), project.path(".waybill"), { recursive: true });
      const inject = `inject=${calls}:signal=KILL:when=${nth}`;
      const strace = ["strace", "-qq", "-o", "/dev/null", "-e", `trace=${calls}`, "-e", inject];
      const ended = await project.exec([...strace, ...PROGRAM, "evidence", "prune", "--keep=0"]);
      if (ended.code === 0) break;
      equal(ended.signal, "SIGKILL", ended.stderr);

      const { records } = await project.call("evidence list");
      for (const { record } of records) await project.call(`evidence export ${record}`);
      counts.add(records.length);
      await project.call("evidence prune --keep 0");
      deepEqual(project.records(), ["test-3"]);
    }
  }
  ok(counts.size === 3, "it was struck before, between and after the two removals");
});
