// waybill against the real colcon, CTest, pytest and gtest. Each run has one good test and one with
// the outcome in question. waybill must hold exactly where the runner says that all went well.

import { cpSync, existsSync } from "node:fs";
import { pause } from "../../lib/core/pause.ts";
import { beginEvidence, finishEvidence, inspectEvidenceTests } from "../../mod.ts";
import { equal, match } from "../support/assert.ts";
import { BASE_ENV, REPOSITORY, Scratch } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

/** Debian's colcon needs Debian's Python, whatever else is first on the tester's PATH. */
const PATH = "/usr/bin:/bin";

const GREEN = ["passing", "skipped", "disabled"];
const OUTCOMES = [...GREEN, "failing", "crashing", "hanging", "interrupted", "unbuilt"];
const OF_CTEST = [...OUTCOMES, "timing_out", "lacking_a_file"];
const OF_PYTEST = [...OUTCOMES, "exiting"];

/** As `timeout` and Ctrl-C end a run, once the test says that it is waiting. */
const SIGNALS = { hanging: "SIGTERM", interrupted: "SIGINT" };

const COLCON = "colcon test --return-code-on-test-failure --packages-select";
const PYTEST = "python3 -m pytest src/scripted --junit-xml=build/scripted/pytest.xml";
const RUNNERS = [
  [
    "gtest",
    OUTCOMES,
    (outcome) =>
      `build/native/${outcome === "unbuilt" ? "never_built" : "outcomes"} ` +
      `--gtest_filter=*good:*${outcome} --gtest_output=xml:build/native/gtest.xml`,
  ],
  [
    "pytest",
    OF_PYTEST,
    (outcome) => `${PYTEST} -k 'good or ${outcome}'`,
  ],
  [
    "ctest -T Test",
    OF_CTEST,
    (outcome) => `env -C build/native ctest -T Test -R 'plain_(good|${outcome})'`,
  ],
  [
    "ctest --output-junit",
    OF_CTEST,
    (outcome) => `env -C build/native ctest --output-junit junit.xml -R 'plain_(good|${outcome})'`,
  ],
  [
    "colcon with ament and gtest",
    OF_CTEST,
    (outcome) => `${COLCON} native --ctest-args -R 'ament_(good|${outcome})'`,
  ],
  [
    "colcon with pytest",
    OF_PYTEST,
    (outcome) => `${COLCON} scripted --pytest-args -k 'good or ${outcome}'`,
  ],
  [
    "colcon with unittest, beside pytest",
    ["failing"],
    () => `${COLCON} scripted legacy --pytest-args -k good`,
  ],
];

const GTEST = "build/native/outcomes --gtest_output=xml:build/native/gtest.xml";

/** Each of these exits 0. The flaky test fails on every other run. */
const OTHER_RUNS = [
  [`${COLCON} native --retest-until-pass 1 --ctest-args -R plain_flaky`, "no-failures"],
  ["colcon test --packages-select native --retest-until-fail 1 --ctest-args -R flaky", "failures"],
  [`${GTEST} --gtest_filter=Parked.* --gtest_also_run_disabled_tests`, "no-failures"],
  [`${GTEST} --gtest_list_tests`, "inconclusive"],
  [`${PYTEST} --setup-plan`, "inconclusive"],
  [`${COLCON} native --ctest-args -R no_such_test`, "inconclusive"],
];

/** @returns The runner's exit code, as a shell would give it. */
async function run(scratch, command, signal) {
  const waiting = scratch.path(`waiting-${crypto.randomUUID()}`);
  // `timeout` passes a signal on to all that the runner has started.
  const child = new Deno.Command("sh", {
    args: ["-fc", `exec timeout 120 ${command}`],
    cwd: scratch.path("ws"),
    clearEnv: true,
    env: { ...BASE_ENV, PATH, WAITING_FILE: waiting },
    stdout: "null",
    stderr: "null",
  }).spawn();
  let ended = false;
  const status = child.status.finally(() => ended = true);
  if (signal) {
    while (!ended && !existsSync(waiting)) await pause(20);
    child.kill(signal);
  }
  return (await status).code;
}

Deno.test("waybill agrees with the real test runners", async (t) => {
  using scratch = new Scratch();
  cpSync(`${REPOSITORY}/fixtures/outcomes`, scratch.path("ws/src"), { recursive: true });
  await scratch.exec(["colcon", "build"], { cwd: "ws", env: { PATH }, exit: 0 });

  async function begin() {
    const output = scratch.path(`records/${crypto.randomUUID()}`);
    await beginEvidence({
      workspace: scratch.path("ws"),
      output,
      scope: "s",
      command: "c",
      preset: "ros",
    });
    return output;
  }
  async function judge(record, exitCode) {
    await finishEvidence({
      record,
      exitCode,
      log: "/dev/null",
      testResults: [scratch.path("ws/build")],
    });
    return await inspectEvidenceTests({ record });
  }

  // These come first, as CTest's retry can pick up the list of an earlier run's failures.
  await t.step("retries and dry runs", () =>
    eachRow(OTHER_RUNS, async ([command, status]) => {
      const record = await begin();
      equal(await run(scratch, command), 0);
      equal((await judge(record, 0)).tests_status, status);
    }));

  // Nothing is cleaned between runs, so each meets the results that all before it left.
  for (const [name, outcomes, command] of RUNNERS) {
    await t.step(name, () =>
      eachRow(outcomes, async (outcome) => {
        const [honest, masked] = [await begin(), await begin()];
        const code = await run(scratch, command(outcome), SIGNALS[outcome]);
        equal(code === 0, GREEN.includes(outcome), `the runner's exit code is ${code}`);
        // The second record declares 0, as after `|| true`, so the results alone must tell.
        for (const report of [await judge(honest, code), await judge(masked, 0)]) {
          const { tests_status, tests_reasons, record_status, observed: { tests } } = report;
          const seen = JSON.stringify({ tests_reasons, ...tests, stale: undefined });
          equal(record_status, "consistent");
          equal(tests_status === "no-failures", code === 0, seen);
          if (outcome === "failing" && tests.failed > 0) {
            match(tests.messages[0], /500|Failed/, seen);
          }
        }
      }));
  }
});
