// Real signals and a really full disk. strace delivers a signal on entering a chosen system call.

import { equal, match, ok } from "../support/assert.ts";
import { PROGRAM } from "../support/scratch.ts";
import { recoveryCheck, Stage, WRITERS } from "../support/writers.ts";

/** The calls between which the disk's state differs. `?` passes over those that a CPU lacks. */
const CALLS = ["?mkdir,?mkdirat", "flock", "write", "fsync", "?rename,?renameat,?renameat2"];

for (const [name, writer] of Object.entries(WRITERS)) {
  Deno.test(`${name}: kill -9 or Ctrl-C at any system call leaves a whole state`, async (t) => {
    const check = await recoveryCheck(writer), outcomes = new Set();
    for (const [signal, calls] of [...CALLS.map((calls) => ["KILL", calls]), ["INT", "fsync"]]) {
      for (let nth = 1;; nth++) {
        using stage = await Stage.of(writer);
        const inject = `inject=${calls}:signal=${signal}:when=${nth}`;
        const strace = ["strace", "-qq", "-o", "/dev/null", "-e", `trace=${calls}`, "-e", inject];
        const ended = await stage.exec([...strace, ...PROGRAM, ...stage.words()], {
          stdin: stage.stdin,
        });
        if (ended.code === 0) break;
        await t.step(inject, async () => {
          equal(ended.signal, `SIG${signal}`, ended.stderr);
          outcomes.add(await check(stage, inject));
        });
      }
    }
    ok(outcomes.has("old"), "a call before the commit was struck");
  });

  Deno.test(`${name}: a full disk is named, and the old state stays`, async () => {
    const check = await recoveryCheck(writer);
    using stage = await Stage.of(writer);
    // `out` moves onto a small disk that only this shell sees, and back afterwards.
    const script = `cp -a out kept; mount -t tmpfs -o size=256k none out; cp -a kept/. out
      cat /dev/zero > out/filler 2> /dev/null || true
      status=0; "$@" || status=$?
      rm -r out/filler kept; cp -a out kept; umount out; rm -r out; mv kept out; exit $status`;
    const command = ["unshare", "-rm", "sh", "-ec", script, "sh", ...PROGRAM, ...stage.words()];
    const { stdout, stderr } = await stage.exec(command, {
      exit: name === "hook" ? 0 : 2,
      stdin: stage.stdin,
    });
    match(stdout + stderr, /no space left/);
    equal(await check(stage, "a full disk"), "old");
  });
}
