// Which command lines make a run, and what their exit codes say of it.

import { narrowsTheRun } from "../../lib/hooks/runs/extra_arguments.ts";
import { resultOf } from "../../lib/hooks/runs/finish.ts";
import { recognizeRuns, telltalesOf } from "../../lib/hooks/runs/recognize.ts";
import { parseProject } from "../../lib/project/settings.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { Random } from "../support/random.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

function projectIn(scratch, command: string) {
  const text = JSON.stringify({ version: 1, runs: { test: { command } } });
  return parseProject(text, scratch.path("waybill.json"));
}

function matchOf(scratch, command: string, line: string) {
  const host = { ...REAL_HOST, env: () => scratch.dir };
  const [match] = recognizeRuns(host, projectIn(scratch, command), line, scratch.dir).values();
  return match;
}

/** `own`: the exit code is the run's. `success`: only a 0 is. */
function verdict(match) {
  if (!match) return "no run";
  if (match.inBackground) return "background";
  return !resultOf(match, 0) ? "unknown" : resultOf(match, 1) ? "own" : "success";
}

const LINES = {
  own: [
    "colcon test",
    "  colcon  'test' # again\n",
    'col\\\ncon "te"st',
    "/usr/bin/colcon test --event-handlers console_direct+ 2>&1",
    "colcon test > log/out.txt",
    "colcon test --parallel-workers=$N",
    "source install/setup.bash && colcon test",
    ". /opt/ros/jazzy/setup.sh; export A=1; colcon test",
    "cd ROOT && colcon test",
    "cd src; cd ..; colcon test",
    'cd "$PWD" || exit 1; colcon test',
    "cd ~ || exit; colcon test",
    "cd link && colcon test",
    "(cd src && ls); colcon test",
    "timeout -k 5 $LIMIT nice -n 5 env A=1 colcon test",
    "A=1 colcon test",
    "bash -lc 'cd . && colcon test'",
    "(colcon test)",
    "yes | colcon test",
    "false || true && colcon test",
    "colcon test && echo passed",
    "set -euo pipefail; echo y | colcon test",
    "set -o pipefail; colcon test 2>&1 | tee log | tail",
  ],
  success: [
    "colcon test && waybill evidence finish --exit-code 0",
    "colcon test && colcon test-result",
    "set -o pipefail; colcon test | grep -v Start",
  ],
  unknown: [
    "colcon test | tail",
    "colcon test 2>&1 | tee log && echo ok",
    "set -o pipefail; set +o pipefail; colcon test | tail",
    "colcon test || true",
    "colcon test && echo ok || echo failed",
    "colcon test; echo $?",
    "colcon test\ntrue",
    "true || colcon test",
    "! colcon test",
    "! yes | colcon test",
    "if colcon test; then echo ok; fi",
    "if false; then colcon test; fi",
    "for n in; do colcon test; done",
    "out=$(colcon test)",
    "echo `colcon test`",
    "(colcon test) | cat",
    "sh -c 'colcon test; true'",
    "sh -c 'colcon test' || true",
    "exit 0; colcon test",
    "[ -f x ] || exit 0; colcon test",
    "(exit 0; colcon test)",
    "{ exit; }; colcon test",
    "exec true; colcon test",
    "trap 'exit 0' EXIT; colcon test",
    "colcon() { true; }; colcon test",
    "set -n; colcon test",
    "xargs -r colcon test",
    "colcon test $FLAGS",
    "cd src && colcon test",
    "cd $ELSEWHERE && colcon test",
    "cd src; true || cd ..; colcon test",
    "env -C /tmp colcon test",
  ],
  background: ["colcon test &", "nohup colcon test > log 2>&1 & sleep 1", "colcon test && ls &"],
  "no run": [
    "colcon build",
    "colcon test-result",
    "echo colcon test",
    "echo 'a; colcon test'",
    "# colcon test",
    "cat <<END\ncolcon test\nEND",
    "git commit -m 'colcon test'",
    "command -v colcon test",
    "ssh robot colcon test",
    "docker exec dev colcon test",
    "cd /tmp && colcon test",
    "cd .. && colcon test",
    "cd vendor/src && colcon test",
    "colcon test --help",
    "colcon test -h",
    "timeout --version 1 colcon test",
    "colcon test --pytest-args ' --collect-only'",
    "colcon test --ctest-args -N",
    "PYTEST_ADDOPTS=--co colcon test",
    "waybill evidence begin test && colcon test; waybill evidence finish --exit-code $?",
  ],
};

scratchTest("a line's exit code counts only where it is the run's own", async (scratch) => {
  scratch.write("src/node.py", "");
  scratch.write("vendor/.git", "");
  scratch.link("link", ".");
  const [telltales] = telltalesOf(projectIn(scratch, "colcon test"));
  deepEqual(telltales, ["colcon", "test"]);
  const rows = Object.entries(LINES).flatMap(([kind, lines]) => lines.map((line) => [line, kind]));
  await eachRow(rows, ([line, expected]) => {
    equal(verdict(matchOf(scratch, "colcon test", line.replace("ROOT", scratch.dir))), expected);
  });
});

scratchTest("a run's own command may be a whole line", (scratch) =>
  eachRow([
    ["pytest", "python3 -m pytest -q", "own"],
    ["python -m pytest tests", "pytest ./tests", "own"],
    ["pytest tests", "pytest", "no run"],
    ["pytest --junitxml=a.xml", "pytest -q --junitxml=a.xml", "own"],
    ["pytest --junitxml=a.xml", "pytest -q", "no run"],
    ["sh check.sh", `sh ${scratch.dir}/check.sh`, "own"],
    ["sh check.sh", "sh -n check.sh", "no run"],
    ["./check.sh", `${scratch.dir}/check.sh`, "own"],
    ["./check.sh", "other/check.sh", "no run"],
    ["tools/check", "./tools/check", "own"],
    ["make test", "make test -n", "no run"],
    ["make test", "make test -i", "no run"],
    ["make test", "make test -C ../other", "no run"],
    ["pytest", "pytest -n 4", "own"],
    ["SLOW=1 pytest", "pytest", "no run"],
    ["SLOW=1 pytest", "SLOW=1 SLOW=0 pytest", "no run"],
    ["uv run pytest", "timeout 9 uv run pytest -x", "own"],
    ["cd build && ctest", "cd build; ctest", "own"],
    ["cd build && ctest", "ctest", "no run"],
    ["source setup.sh && make && make test", "make && make test", "own"],
    ["make && make test", "make; make test", "unknown"],
    ["make && make test", "make test", "no run"],
    ["colcon test; colcon test-result", "colcon test; colcon test-result", "own"],
    ["pytest | tee log", "pytest | tee log", "own"],
    ["pytest || exit 1", "pytest || exit 1", "own"],
    ["docker exec dev pytest", "docker exec dev pytest -q", "own"],
    ["pytest $FLAGS", "pytest $FLAGS", "own"],
  ], ([command, line, expected]) => equal(verdict(matchOf(scratch, command, line)), expected)));

scratchTest(
  "a run that may have been cut off is not left to its test results",
  (scratch) =>
    eachRow([
      ["timeout 60 pytest", 124, 60, { outcome: "timeout" }],
      ["timeout 60 pytest", 0, 61, { exitCode: 0 }],
      ["timeout 60 pytest | tail", 0, 59, undefined],
      ["timeout 60 pytest | tail", 0, 60, { outcome: "timeout" }],
      ["timeout -k 5 -s INT 1.5m nice -n 9 pytest || true", 0, 89, undefined],
      ["timeout -k 5 -s INT 1.5m nice -n 9 pytest || true", 0, 90, { outcome: "timeout" }],
      ["timeout 9 sh -c 'pytest; true'", 124, 0, { outcome: "timeout" }],
      ["timeout 9 sh -c pytest; true", 0, 9, { outcome: "timeout" }],
      ["timeout $LIMIT pytest && ruff check", 124, 1, { outcome: "timeout" }],
      ["timeout 0 pytest | tail", 0, 1, undefined],
      ["pytest && ruff check", 1, 1, undefined],
      ["pytest && ruff check", 137, 1, { outcome: "unavailable" }],
      ["pytest", "running", 1, { outcome: "unavailable" }],
    ], ([line, exit, seconds, expected]) => {
      deepEqual(resultOf(matchOf(scratch, "pytest", line), exit, seconds), expected);
    }),
);

scratchTest("arguments that choose among the tests are known", (scratch) =>
  eachRow([
    ["pytest -q -x --tb=short", false],
    ["pytest --junitxml build/all.xml", false],
    ["pytest --junitxml=build/all.xml", false],
    ["pytest -p no:cacheprovider", false],
    ["pytest -k arm", true],
    ["pytest -q test/test_arm.py::test_reach", true],
    ["pytest --verbose test/test_arm.py", true],
    ["pytest --packages-select=arm", true],
    ["GTEST_FILTER='Arm.*' pytest", true],
  ], ([line, narrows]) => equal(narrowsTheRun(matchOf(scratch, "pytest", line).extra), narrows)));

scratchTest(
  "in random lines, a real shell's 0 is never credited to a run that failed",
  async (scratch) => {
    const commands = [
      ...["./fail", "./fail", "./fail", "true", "false", "! ./fail", "(./fail)", "{ ./fail; }"],
      ...["exit", "exit 0", "exit 1", "set -e", "set -o pipefail", "sh -c ./fail", "x=$(./fail)"],
    ];
    const random = new Random(1), joints = [" && ", " && ", " || ", "; ", " | ", "\n"];
    const step = () => random.pick(commands) + random.pick(joints);
    const line = () => random.list(3, step).join("") + random.pick(commands);
    // A plain `sh` has no pipefail, and takes no `!` inside a pipeline.
    const credited = [...new Set(Array.from({ length: 2000 }, line))]
      .filter((line) => !/\| !|pipefail/.test(line))
      .filter((line) => matchOf(scratch, "./fail", line)?.ownsSuccess).slice(0, 150);
    ok(credited.length > 100);

    Deno.chmodSync(scratch.write("fail", "#!/bin/sh\nexit 1\n"), 0o755);
    const script = credited.map((line, at) => `sh -c '${line}' && echo ${at}`).join("\n");
    const { stdout } = await scratch.exec(["sh", "-c", script]);
    deepEqual(stdout.split("\n").filter(Boolean).map((at) => credited[at]), []);
  },
);
