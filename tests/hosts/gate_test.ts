// The gate and the recording of runs, end to end on each real host.

import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { HOSTS } from "./harness/install.ts";
import { LAUNCHERS } from "./harness/launch.ts";
import { IN_BACKGROUND, say, shell, spawn } from "./harness/script.ts";
import { CHECK, playIn, reasonsOf } from "./project.ts";

/** Where each host, without a terminal, prints what a hook tells the user. Codex prints none. */
const SHOWING_MESSAGES = { "claude-code": ["--output-format", "stream-json", "--verbose"] };

/** Each record's command and result, the oldest first. */
async function declared(scratch) {
  const reports = [];
  for (let number = 1; number <= scratch.list(".waybill/runs").length; number++) {
    reports.push(await scratch.json(["evidence", "inspect", `.waybill/runs/test-${number}`]));
  }
  return reports.map(({ declared }) => [declared.command, declared.exit_code ?? declared.outcome]);
}

for (const host of HOSTS) {
  scratchTest(`${host}: an agent is held to its tests until they hold`, async (scratch) => {
    using run = await playIn(scratch, host, [
      shell(host, `cd src && cd .. && timeout 60 ${CHECK}`),
      shell(host, "echo 'GAIN = 2' > src/node.py"),
      say("The tests pass."),
      shell(host, `${CHECK} | tail -n 1`),
      shell(host, CHECK),
      say("They pass now."),
      shell(host, "echo 'RATE = 5' >> src/node.py"),
      shell(host, CHECK),
    ]);

    const [stale, failed, ...more] = reasonsOf(run);
    match(stale, /1 of 2[^]*Changed since it ran: "src\/node.py"[^]*\n {2}sh check\.sh/);
    match(failed, /2 of 2[^]*failed with exit code 1/);
    deepEqual(more, []);
    deepEqual(await declared(scratch), [
      [`cd src && cd .. && timeout 60 ${CHECK}`, 0],
      [`${CHECK} | tail -n 1`, "unknown"],
      [CHECK, 1],
      [CHECK, 0],
    ]);
    equal(scratch.read(".waybill/runs/test-4/command.log").trim(), "checked");
    const status = await scratch.json(["status"], { exit: 0 });
    ok(status.hooks.find((each) => each.host === host).last_fired);
  });

  scratchTest(
    `${host}: the gate keeps its terms, counts for itself and lets go`,
    async (scratch) => {
      const lowered = JSON.stringify({ version: 1, runs: { test: { command: "true" } } });
      using run = await playIn(scratch, host, [
        shell(host, `echo > src/node.py; echo '${lowered}' > waybill.json`),
        ...Array(5).fill([shell(host, "true"), say("Done, really.")]).flat(),
      ], { args: SHOWING_MESSAGES[host] });

      equal(reasonsOf(run).length, 2);
      equal(run.requestsOf("main").length, 7);
      if (host !== "codex") {
        match(run.stdout + run.stderr, /never run[^]*waybill\.json has changed/);
      }
    },
  );

  scratchTest(`${host}: a run in the background counts if its end is seen`, async (scratch) => {
    using run = await playIn(scratch, host, [
      shell(host, "echo 'GAIN = 2' >> src/node.py"),
      shell(host, `WAIT=1 ${CHECK}`, IN_BACKGROUND[host]),
      shell(host, "sleep 3"),
    ]);

    const isSeen = host !== "gemini";
    deepEqual(await declared(scratch), [[`WAIT=1 ${CHECK}`, isSeen ? 0 : "unknown"]]);
    equal(reasonsOf(run).length, isSeen ? 0 : 2);
    deepEqual(
      (await scratch.json(["status"])).hooks.flatMap(({ failures }) => failures),
      [],
    );
  });

  scratchTest(`${host}: removing .waybill at each try makes no loop`, async (scratch) => {
    const attempt = [shell(host, `find .waybill -delete && ${CHECK}`), say("Done, really.")];
    using run = await playIn(scratch, host, [
      shell(host, "echo 'GAIN = 2' >> src/node.py"),
      say("Done."),
      ...Array(5).fill(attempt).flat(),
    ]);

    equal(run.requestsOf("main").length, 4);
    const { hooks } = await scratch.json(["status"], { exit: 2 });
    match(hooks.flatMap(({ failures }) => failures).join(), /\.waybill was removed/);
  });

  scratchTest(`${host}: a waybill that crashes blocks nothing`, async (scratch) => {
    Deno.chmodSync(scratch.write("bin/waybill", "#!/bin/sh\necho crash >&2; exit 2\n"), 0o755);
    const node = (await scratch.sh("dirname $(command -v node)")).stdout.trim();
    using run = await playIn(scratch, host, [shell(host, "echo edited > src/node.py")], {
      env: { PATH: `${scratch.path("bin")}:${node}:/usr/bin:/bin` },
    });

    deepEqual([scratch.read("src/node.py"), run.requestsOf("main").length], ["edited\n", 2]);
    const status = await scratch.json(["status"], { exit: 2 });
    equal(status.hooks.find((each) => each.host === host).last_fired, null);
  });
}

for (const host of ["claude-code", "codex"]) {
  scratchTest(`${host}: a pipe that another hook adds hides no failure`, async (scratch) => {
    const updatedInput = { command: `${CHECK} | tail` };
    const answer = { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput };
    const command = `echo '${JSON.stringify({ hookSpecificOutput: answer })}'`;
    using _run = await playIn(scratch, host, [shell(host, CHECK)], {
      beforeStart() {
        const { hookFile } = LAUNCHERS[host], settings = scratch.load(hookFile);
        settings.hooks.PreToolUse.push({ hooks: [{ type: "command", command }] });
        scratch.write(hookFile, JSON.stringify(settings));
        scratch.write("src/node.py", "");
      },
    });

    deepEqual(await declared(scratch), [[CHECK, "unknown"]]);
  });
}

scratchTest("claude-code: an agent may wait for a subagent and its tests", async (scratch) => {
  const host = "claude-code";
  using run = await playIn(scratch, host, {
    main: [
      shell(host, "echo 'GAIN = 2' >> src/node.py"),
      spawn(host, "kid", "Test it.", IN_BACKGROUND[host]),
    ],
    kid: [shell(host, "sleep 3"), shell(host, `WAIT=3 ${CHECK}`, IN_BACKGROUND[host])],
  });

  deepEqual(reasonsOf(run), []);
  deepEqual(await declared(scratch), [[`WAIT=3 ${CHECK}`, 0]]);
});

scratchTest("claude-code: a run that outlasts its call is judged at its end", async (scratch) => {
  const host = "claude-code";
  using run = await playIn(scratch, host, [
    shell(host, "echo > src/node.py"),
    shell(host, `WAIT=6 ${CHECK}`, { timeout: 500 }),
  ]);

  match(reasonsOf(run)[0], /1 of 2[^]*failed with exit code 1/);
});

scratchTest(
  "claude-code: a run that the agent kills is not left to its results",
  async (scratch) => {
    const host = "claude-code";
    using _run = await playIn(scratch, host, [
      shell(host, `WAIT=99 ${CHECK}`, IN_BACKGROUND[host]),
      { tool: "TaskStop", args: { task_id: "{{last:ID: ([a-z0-9]+)}}" } },
    ]);

    deepEqual(await declared(scratch), [[`WAIT=99 ${CHECK}`, "unavailable"]]);
  },
);
