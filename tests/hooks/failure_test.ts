// A failure of waybill never blocks the agent, and never passes for success.

import { AGENT_HOSTS } from "../../lib/agents/registry.ts";
import { errnoError } from "../../lib/host/errno.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";
import { CHECK, Workspace, workspaceTest } from "./support.ts";

/** A disk that takes `room` more writes. Empty files and folders still fit, as on a real one. */
function fillingDisk(room: number) {
  const disk = { isFull: false };
  const opener = (open) => (...args) => {
    const writer = open(...args);
    const write = (bytes) => {
      if (room-- > 0) return writer.write(bytes);
      disk.isFull = true;
      throw errnoError("write", args[0], "ENOSPC");
    };
    return { ...writer, write };
  };
  const machine = {
    ...REAL_HOST,
    create: opener(REAL_HOST.create),
    append: opener(REAL_HOST.append),
  };
  return Object.assign(disk, { machine });
}

Deno.test("wherever the disk fills up, the agent goes on and status shows it", async () => {
  for (let room = 0;; room++) {
    using workspace = await Workspace.create();
    const agent = await workspace.agent(), disk = fillingDisk(room);
    agent.machine = disk.machine;
    await agent.prompt();
    workspace.edit();
    await agent.shell(CHECK);
    const reply = await agent.stop();
    if (!disk.isFull) return ok(room > 5 && reply === undefined);
    equal(reply?.decision, undefined, `with room for ${room} writes`);
    const failures = await workspace.failures();
    if (failures.length > 0) match(failures.join(), /Check the disk/);
    else deepEqual(workspace.results(), [0], "the write that failed was not needed");
  }
});

workspaceTest("a record that waybill lost is not held against the agent", {}, async (workspace) => {
  const agent = await workspace.agent();
  workspace.edit();
  agent.machine = fillingDisk(0).machine;
  match(
    (await agent.send(agent.event("shell-start", { tool_input: { command: CHECK } })))
      .systemMessage,
    /could not/,
  );
  agent.machine = REAL_HOST;
  deepEqual(Object.keys(await agent.stop()), ["systemMessage"]);
});

workspaceTest(
  "a bug is a failure like any other, until the next conversation",
  {},
  async (workspace) => {
    const agent = await workspace.agent();
    agent.machine = { ...REAL_HOST, hashQueue: () => Promise.reject(new TypeError("oops")) };
    match((await agent.stop()).systemMessage, /Internal error: TypeError: oops/);
    match((await workspace.failures()).join(), /^Internal error/);
    await workspace.agent("codex");
    equal((await workspace.failures()).length, 1);
    await workspace.agent();
    deepEqual(await workspace.failures(), []);
  },
);

workspaceTest("a hook that never finishes leaves a mark", {}, async (workspace) => {
  const agent = await workspace.agent(), stuck = Promise.withResolvers();
  const hang = () => (stuck.resolve(), new Promise(() => {}));
  agent.machine = { ...REAL_HOST, hashQueue: hang };
  agent.stop();
  await stuck.promise;
  deepEqual(await workspace.failures(), ['It was killed at a "stop" event, or is still at work.']);
});

workspaceTest(
  "a faulty waybill.json is told once, and counts when it is mended",
  {},
  async (workspace) => {
    workspace.configure({ gate: { test: "test" } });
    const agent = await workspace.agent();
    match((await workspace.failures()).join(), /Did you mean/);
    equal(await agent.prompt(), undefined);
    match((await agent.stop()).systemMessage, /waybill.json/);
    workspace.configure({});
    await agent.prompt();
    workspace.edit();
    ok((await agent.stop()).reason);
  },
);

workspaceTest(
  "files that cannot be scanned are told, and hold nobody back",
  {},
  async (workspace) => {
    const agent = await workspace.agent();
    workspace.link("src/dangling", "nowhere");
    match((await agent.stop()).systemMessage, /could not check.*dangling/);
    equal((await workspace.failures()).length, 1);
  },
);

workspaceTest("a broken payload exits 0, and makes status incomplete", {}, async (workspace) => {
  await (await workspace.agent()).shell(CHECK);
  const noCommand = '{"session_id":"a","hook_event_name":"PreToolUse","tool_name":"Bash"}';
  await eachRow([
    ["claude-code", ""],
    ["codex", noCommand],
    ["gemini", new Uint8Array([123, 0xff, 0])],
    ["gemini", "{}", "--wrong"],
  ], async ([host, stdin, ...more]) => {
    const { stdout } = await workspace.run(["hook", "--host", host, ...more], { stdin, exit: 0 });
    deepEqual(Object.keys(JSON.parse(stdout)), ["systemMessage"]);
  });
  const { runs, hooks } = await workspace.json(["status"], { exit: 2 });
  equal(runs.test.status, "holds");
  deepEqual(
    hooks.map(({ host, failures }) => [host, failures.length]),
    AGENT_HOSTS.map((host) => [host, 1]),
  );
});

scratchTest("outside a project it writes nothing, and says so at a stop", async (scratch) => {
  const send = async (hook_event_name) => {
    const stdin = JSON.stringify({ session_id: "a", hook_event_name, tool_name: "glob" });
    return (await scratch.run(["hook", "--host", "gemini"], { stdin, exit: 0 })).stdout;
  };
  equal(await send("BeforeTool"), "{}\n");
  match(await send("AfterAgent"), /^\{"systemMessage":.*no waybill.json/);
  deepEqual(scratch.list(), []);
});
