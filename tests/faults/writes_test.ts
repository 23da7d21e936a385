// Fails, or dies at, each call by which a command changes the disk.

import { errnoError } from "../../lib/host/errno.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { recoveryCheck, Stage, WRITERS } from "../support/writers.ts";

/**
 * A Host whose `nth` change to the disk fails; a write gets halfway first.
 *
 * After a `death` no change succeeds any more, so no clean-up runs, just as after `kill -9`.
 */
function faultyHost(nth: number, mode: "fault" | "death") {
  const seen = { calls: 0, struck: "" };
  const guard = (name, work, halfway?) => (...args) => {
    if (++seen.calls === nth) {
      seen.struck = name;
      halfway?.(...args);
    } else if (!seen.struck || mode === "fault") return work(...args);
    throw errnoError("write", name, "ENOSPC");
  };
  const opener = (name) =>
    guard(name, (...args) => {
      const writer = REAL_HOST[name](...args);
      return {
        ...writer,
        write: guard("write", writer.write, (bytes) =>
          writer.write(bytes.subarray(0, bytes.length >> 1))),
        truncate: guard("truncate", writer.truncate),
        sync: guard("sync", writer.sync),
      };
    });
  const plain = ["makeDirectory", "rename", "remove", "syncDirectory", "withLock"]
    .map((name) => [name, guard(name, REAL_HOST[name])]);
  const host = {
    ...REAL_HOST,
    ...Object.fromEntries(plain),
    create: opener("create"),
    append: opener("append"),
  };
  return { host, seen };
}

for (const [name, writer] of Object.entries(WRITERS)) {
  for (const mode of ["fault", "death"] as const) {
    Deno.test(`${name}: a ${mode} at any call leaves the old state or the new`, async (t) => {
      const check = await recoveryCheck(writer), outcomes = new Set();
      for (let nth = 1;; nth++) {
        using stage = await Stage.of(writer);
        const { host, seen } = faultyHost(nth, mode), code = await stage.runWriter(host);
        if (!seen.struck) break;
        const label = `${mode} ${nth}, at ${seen.struck}`;
        await t.step(label, async () => {
          equal(code, name === "hook" ? 0 : 2);
          if (mode === "fault") deepEqual(stage.litter(), []);
          outcomes.add(await check(stage, label));
        });
      }
      ok(outcomes.has("old"), "a call before the commit was struck");
    });
  }
}
