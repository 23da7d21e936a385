// Runs, as they are recorded from the payloads of real hosts.

import { AGENT_HOSTS } from "../../lib/agents/registry.ts";
import { deepEqual, equal, match } from "../support/assert.ts";
import { eachRow } from "../support/table.ts";
import { CHECK, Workspace, workspaceTest } from "./support.ts";

const WITH_RESULTS = { runs: { test: { command: CHECK, testResults: ["build"] } } };
const WITH_BUILD = {
  runs: {
    build: { command: "make", produced: ["install"] },
    test: { command: CHECK, follows: "build" },
  },
};
const results = (workspace, cases = '<testcase name="holds"/>') => () =>
  void workspace.write("build/arm/pytest.xml", `<testsuite>${cases}</testsuite>`);

/** How each host reports the captured commands: exit 0, 3, a kill, grep's 1, and a look-alike. */
const ENDS = {
  "claude-code": [0, 3, 1, 1, 0],
  codex: [0, 3, 137, 1, 0],
  gemini: [0, 3, "unavailable", 1, 0],
};

for (const host of AGENT_HOSTS) {
  workspaceTest(`${host}: the exit code and the log are the host's`, {}, async (workspace) => {
    const agent = await workspace.agent(host);
    for (const like of ["echo passed", "echo failed", "kill", "grep", "echo mimic"]) {
      equal(await agent.shell(CHECK, { like }), undefined);
    }
    deepEqual(workspace.results(), ENDS[host]);
    equal(workspace.read(".waybill/runs/test-2/command.log").trim(), "failed");
    equal(await workspace.standing(), "holds");
    equal(workspace.read(".waybill/.gitignore"), "*\n");
  });

  workspaceTest(`${host}: hooks that run at once lose nothing`, {}, async (workspace) => {
    const agent = await workspace.agent(host), count = 6;
    const ends = await Promise.all(Array.from({ length: count }, () => agent.begin(CHECK)));
    await Promise.all(ends.map((end) => end()));
    deepEqual(workspace.results(), Array(count).fill(0));
  });

  workspaceTest(`${host}: a call that never ends displaces no later one`, {}, async (workspace) => {
    const agent = await workspace.agent(host);
    await agent.begin(CHECK);
    workspace.edit();
    await agent.shell(CHECK);
    equal(await agent.stop(), undefined);
    await agent.send(agent.event("conversation-end"));
    deepEqual([workspace.results(), await workspace.standing()], [[0], "holds"]);
    deepEqual(workspace.list(`.waybill/conversations/${host}-${agent.session}/calls`), []);
  });
}

workspaceTest("an unknown exit code does not hold by itself", {}, async (workspace) => {
  await (await workspace.agent()).shell(`${CHECK} || true`);
  deepEqual([workspace.results(), await workspace.standing()], [["unknown"], "incomplete"]);
});

workspaceTest(
  "test results decide where the exit code is unknown",
  WITH_RESULTS,
  async (workspace) => {
    const agent = await workspace.agent(), failing = '<testcase name="a"><failure/></testcase>';
    for (
      const [during, expected] of [
        [results(workspace), "holds"],
        [() => {}, "incomplete"],
        [results(workspace, failing), "differs"],
      ]
    ) {
      await agent.shell(`${CHECK} | tail`, { during });
      equal(await workspace.standing(), expected);
    }
  },
);

workspaceTest(
  "a job that the shell detaches is finished at the stop",
  WITH_RESULTS,
  async (workspace) => {
    const agent = await workspace.agent();
    workspace.edit();
    await agent.shell(`${CHECK} &`);
    deepEqual(workspace.results(), []);
    results(workspace)();
    equal(await agent.stop(), undefined);
    deepEqual(workspace.results(), ["unknown"]);
  },
);

workspaceTest(
  "Claude Code's background job gets the code that is announced",
  {},
  async (workspace) => {
    const agent = await workspace.agent(), wakeUp = agent.event("wake-up");
    const tool_use_id = /<tool-use-id>(\w+)/.exec(wakeUp.prompt)[1];
    workspace.edit();
    await (await agent.begin(CHECK, { tool_use_id }))("sleep 1");
    match((await agent.stop()).reason, /is still running/);
    await agent.send(wakeUp);
    deepEqual(workspace.results(), [5]);
    match((await agent.stop()).reason, /\(2 of 2\).*exit code 5/);
  },
);

workspaceTest(
  "a job that is still running at the end never holds",
  WITH_RESULTS,
  async (workspace) => {
    const agent = await workspace.agent();
    await agent.shell(CHECK, { like: "sleep 1", during: results(workspace) });
    await agent.send(agent.event("conversation-end"));
    deepEqual([workspace.results(), await workspace.standing()], [["unavailable"], "incomplete"]);
  },
);

Deno.test("Claude Code's unannounced job is judged by its output file", () =>
  eachRow([
    ["checked\n\n[exited with code 0]\n", [], [0]],
    ["checked\n\n[exited with code 3]\n", [], [3]],
    ["started\n\n[killed]\n", [], ["unavailable"]],
    ["started\n", [], []],
    ["a look-alike\n[exited with code 0]\n", [{ id: "job", status: "running" }], []],
  ], async ([output, background_tasks, expected]) => {
    using workspace = await Workspace.create();
    const agent = await workspace.agent();
    await agent.background(CHECK, { output, agent_id: "kid" });
    await agent.send(agent.event("stop", { background_tasks }));
    deepEqual(workspace.results(), expected);
  }));

workspaceTest("a run follows a build that ended unannounced", WITH_BUILD, async (workspace) => {
  const agent = await workspace.agent();
  workspace.edit("install/node");
  await agent.background("make", { output: "\n[exited with code 0]\n" });
  await agent.shell(CHECK);
  equal(await workspace.standing(), "holds");
});

Deno.test("the exit code of a line that another hook rewrote is judged as it ran", () =>
  eachRow([
    ["claude-code", `${CHECK} | tail`, "unknown"],
    ["claude-code", `unheard-of-wrapper ${CHECK}`, "unknown"],
    ["claude-code", `nice ${CHECK}`, 0],
    ["codex", `${CHECK} | tail`, "unknown"],
  ], async ([host, command, expected]) => {
    using workspace = await Workspace.create();
    const end = await (await workspace.agent(host)).begin(CHECK);
    await end("echo passed", { tool_input: { command } });
    deepEqual(workspace.results(), [expected]);
  }));

workspaceTest("a main agent's stop leaves a subagent's call alone", {}, async (workspace) => {
  const agent = await workspace.agent(), end = await agent.begin(CHECK, { agent_id: "a1" });
  await agent.stop();
  await end();
  deepEqual(workspace.results(), [0]);
});

workspaceTest("Codex without a rollout gives no exit code", {}, async (workspace) => {
  const agent = await workspace.agent("codex");
  await (await agent.begin(CHECK, { transcript_path: null }))();
  deepEqual(workspace.results(), ["unknown"]);
});

workspaceTest("Gemini CLI's own folder for a call counts", {}, async (workspace) => {
  const agent = await workspace.agent("gemini");
  for (const dir_path of ["..", "src", "."]) {
    await (await agent.begin("", { tool_input: { command: CHECK, dir_path } }))();
  }
  deepEqual(workspace.results(), ["unknown", 0]);
});

workspaceTest(
  "Gemini CLI: a pass is not taken for its twin's on newer files",
  {},
  async (workspace) => {
    const agent = await workspace.agent("gemini");
    await agent.send(agent.event("delegate-start"));
    const endFirst = await agent.begin(CHECK);
    workspace.edit();
    const endSecond = await agent.begin(CHECK);
    await endFirst("echo passed");
    await endSecond("echo failed");
    equal(await workspace.standing(), "differs");

    const ends = [await agent.begin(CHECK), await agent.begin(CHECK)];
    for (const end of ends) await end();
    deepEqual([workspace.results(), await workspace.standing()], [[0, 0, 0], "holds"]);
  },
);

workspaceTest("an edit in the same call keeps the record from holding", {}, async (workspace) => {
  const agent = await workspace.agent();
  await agent.shell(`${CHECK} && sed -i s/10/20/ src/node.py`, { during: () => workspace.edit() });
  match((await agent.stop()).reason, /Changed while it ran: "src\/node.py"/);
});

workspaceTest("a run between an edit and its undoing is of other files", {}, async (workspace) => {
  const agent = await workspace.agent();
  const rewrite = () => workspace.write("src/node.py", workspace.read("src/node.py"));
  await agent.shell(`git stash && ${CHECK} && git stash pop`, { during: rewrite });
  await agent.shell(`echo new > src/a && ${CHECK} && echo old > src/a`, { during: rewrite });
  deepEqual(workspace.results(), []);
  await agent.shell(CHECK, { during: rewrite });
  deepEqual(workspace.results(), [0]);
});

workspaceTest("a few passing tests do not hide a failure of all", {}, async (workspace) => {
  const agent = await workspace.agent();
  await agent.shell(CHECK, { like: "echo failed" });
  await agent.shell(`${CHECK} -k easy`);
  equal(await workspace.standing(), "differs");
  workspace.edit();
  await agent.shell(`${CHECK} -k easy`);
  deepEqual(workspace.results(), [3, 0]);
});

workspaceTest("a failed test stands until it is run again", WITH_RESULTS, async (workspace) => {
  const agent = await workspace.agent();
  const easy = '<testcase name="easy"/>', hard = '<testcase name="hard"/>';
  const failing = results(workspace, `${easy}<testcase name="hard"><failure/></testcase>`);
  await agent.shell(CHECK, { like: "echo failed", during: failing });
  await agent.shell(`${CHECK} -k easy`, { during: results(workspace, easy) });
  equal(await workspace.standing(), "differs");
  await agent.shell(`${CHECK} -k hard`, { during: results(workspace, hard) });
  equal(await workspace.standing(), "holds");
});

workspaceTest("a build and its tests may share a call", WITH_BUILD, async (workspace) => {
  const agent = await workspace.agent(), during = () => workspace.edit("install/node");
  workspace.edit();
  await agent.shell(CHECK);
  match((await agent.stop()).reason, /:\n {2}make\n {2}sh check.sh$/);
  for (let round = 0; round < 2; round++) {
    workspace.edit();
    await agent.shell(`make && ${CHECK}`, { during });
    equal(await agent.stop(), undefined);
  }
  workspace.edit();
  await agent.shell(CHECK);
  match((await agent.stop()).reason, /stale build[^]*:\n {2}make\n/);
  await agent.prompt();
  workspace.edit();
  await agent.shell("make", { during });
  await agent.shell(CHECK, { like: "echo failed" });
  match((await agent.stop()).reason, /Mend the cause[^]*each of these[^]*:\n {2}make\n/);
  deepEqual(await workspace.failures(), []);
});
