// Delegations, as they are recorded from the payloads of real hosts.

import { deepEqual, equal, match } from "../support/assert.ts";
import { type Agent, workspaceTest } from "./support.ts";

const SPEC = Array.from({ length: 120 }, (_, at) => `Rule ${at + 1} bounds a joint.`);
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

async function statuses(workspace) {
  deepEqual(await workspace.failures(), []);
  return (await workspace.live()).delegations.map(({ status }) => status).reverse();
}

/** Starts a subagent of Claude Code. The result stops it, after `head` has shown it some lines. */
async function claudeSubagent(agent: Agent, prompt: string) {
  const { workspace } = agent, id = crypto.randomUUID(), tool_use_id = `call-${id}`;
  workspace.write("spec.md", `${SPEC.join("\n")}\n`);
  await agent.send(
    agent.event("delegate-start", {
      tool_use_id,
      tool_input: { prompt, description: "Review it" },
    }),
  );
  workspace.write(`host/agent-${id}.meta.json`, JSON.stringify({ toolUseId: tool_use_id }));
  return (lines: number, last_assistant_message = "Done.") => {
    const common = { sessionId: agent.session, agentId: id, isSidechain: true, cwd: workspace.dir };
    const record = (type, block) => ({
      ...common,
      type,
      uuid: crypto.randomUUID(),
      message: { content: [block] },
    });
    const input = { command: `head -n ${lines} spec.md` }, call = `read-${lines}`;
    const agent_transcript_path = workspace.write(
      `host/agent-${id}.jsonl`,
      jsonLines([
        record("assistant", { type: "tool_use", id: call, name: "Bash", input }),
        record("user", {
          type: "tool_result",
          tool_use_id: call,
          content: SPEC.slice(0, lines).join("\n"),
        }),
        record("assistant", { type: "text", text: last_assistant_message }),
      ]),
    );
    return agent.send(
      agent.event("subagent-stop", { agent_id: id, agent_transcript_path, last_assistant_message }),
    );
  };
}

workspaceTest("a subagent is sent back until it has read, or is let go", {}, async (workspace) => {
  const agent = await workspace.agent(), prompt = "Must read: spec.md";
  const [learner, idler] = [
    await claudeSubagent(agent, prompt),
    await claudeSubagent(agent, prompt),
  ];
  match((await learner(119)).reason, /\(1 of 2\).*\nUnread in "spec.md": lines 120-120\n/);
  match((await idler(39)).reason, /\(1 of 2\).*\nUnread in "spec.md": lines 40-120\n/);
  equal(await learner(120, "---\n{ broken"), undefined);
  match((await idler(39)).reason, /2 of 2/);
  match((await idler(39)).systemMessage, /\.waybill\/delegations\/2-review-it[^]*40-120/);
  deepEqual(await statuses(workspace), ["holds", "differs"]);
  equal(workspace.read(".waybill/delegations/1-review-it/002-response.md"), "---\n{ broken");
  match((await agent.stop()).systemMessage, /2-review-it/);
  await agent.prompt();
  equal(await agent.stop(), undefined);
});

workspaceTest("named files are supplied, and required if gate.mustRead says so", {
  gate: { mustRead: ["*.md"] },
}, async (workspace) => {
  const stop = await claudeSubagent(
    await workspace.agent(),
    `Compare src/node.py with ${workspace.dir}/spec.md.`,
  );
  match((await stop(1)).reason, /read.\nUnread in "spec.md": lines 2-120\nRead/);
  const { supplied_inputs } = workspace.load(".waybill/delegations/1-review-it/handoffs/001.json");
  deepEqual(supplied_inputs.map(({ path }) => path), ["src/node.py", "spec.md"]);
});

workspaceTest(
  "a required file that does not exist is told, and never holds",
  {},
  async (workspace) => {
    const stop = await claudeSubagent(await workspace.agent(), "Must read: spek.md");
    match((await stop(120)).systemMessage, /could not judge[^]*spek.md/);
    deepEqual(await statuses(workspace), ["incomplete"]);
  },
);

workspaceTest(
  "a denied call leaves no folder, and one that runs on keeps its own",
  {},
  async (workspace) => {
    const agent = await workspace.agent();
    await claudeSubagent(agent, "Denied.");
    await agent.send(agent.event("delegate-start"));
    await agent.send(agent.event("delegate-end"));
    await agent.stop();
    deepEqual(workspace.list(".waybill/delegations"), ["2-kid"]);
    deepEqual(await statuses(workspace), ["incomplete"]);
  },
);

workspaceTest(
  "a host's own subagent, with no call or transcript, is passed over",
  {},
  async (workspace) => {
    const agent = await workspace.agent();
    equal(await agent.send(agent.event("subagent-stop")), undefined);
    deepEqual(await statuses(workspace), []);
  },
);

workspaceTest("a later message adds to its subagent's folder", {}, async (workspace) => {
  const agent = await workspace.agent("codex");
  await agent.send(agent.event("delegate-start"));
  await agent.send(agent.event("delegate-end"));
  for (const [target, file] of [["/root/kid", "check.sh"], ["stranger", "src/node.py"]]) {
    const tool_input = { target, message: `Must read: ${file}` };
    await agent.send(
      agent.event("shell-start", { tool_name: "collaborationfollowup_task", tool_input }),
    );
  }
  const [{ report }] = (await workspace.live()).delegations;
  deepEqual(report.inputs.map(({ ref, supplied }) => [ref, supplied.required]), [["check.sh", [[
    1,
    1,
  ]]]]);
});

workspaceTest("a prompt that Codex hides is said to be hidden", {}, async (workspace) => {
  const agent = await workspace.agent("codex");
  const tool_input = { task_name: "../../kid", message: `gAAAAB${"x-_9".repeat(30)}==` };
  await agent.send(agent.event("delegate-start", { tool_input }));
  const [{ path, report }] = (await workspace.live()).delegations;
  match(path, /\.waybill\/delegations\/1-kid$/);
  equal(report.prompt_hidden, true);
});

/** Starts a subagent of Gemini CLI, whose recording has it wait to stop at the given second. */
async function geminiSubagent(agent: Agent, prompt: string, second?: number) {
  const { workspace } = agent,
    id = crypto.randomUUID(),
    tool_input = { agent_name: "generalist", prompt };
  workspace.write("spec.md", `${SPEC.join("\n")}\n`);
  await agent.send(agent.event("delegate-start", { tool_input }));
  const timestamp = `2026-01-01T00:00:0${second}.000Z`,
    stop = agent.event("subagent-stop", { timestamp });
  const waiting = {
    id,
    name: "complete_task",
    args: stop.tool_input,
    status: "scheduled",
    timestamp,
  };
  workspace.write(
    `host/${agent.session}/${id}.jsonl`,
    jsonLines([
      { sessionId: id, projectHash: "0", kind: "subagent" },
      { id: "1", type: "user", content: [{ text: prompt }] },
      { id: "2", type: "gemini", content: "", toolCalls: second === undefined ? [] : [waiting] },
    ]),
  );
  return { stop, end: agent.event("delegate-end", { tool_input }) };
}

workspaceTest(
  "Gemini CLI: two that stop with the same words are told apart",
  {},
  async (workspace) => {
    const agent = await workspace.agent("gemini");
    const lazy = await geminiSubagent(agent, "Must read: spec.md", 1),
      free = await geminiSubagent(agent, "Rest.", 2);
    const [ofFree, ofLazy] = await Promise.all([agent.send(free.stop), agent.send(lazy.stop)]);
    deepEqual([ofFree, ofLazy.decision], [undefined, "deny"]);
    await agent.send(free.end);
    deepEqual(await statuses(workspace), ["differs", "holds"]);
    equal(workspace.read(".waybill/delegations/2-generalist/001-response.md"), "Looked.");
  },
);

workspaceTest(
  "Gemini CLI: those that run out of turns are recorded all the same",
  {},
  async (workspace) => {
    const agent = await workspace.agent("gemini");
    const twins = [
      await geminiSubagent(agent, "Must read: spec.md"),
      await geminiSubagent(agent, "Must read: spec.md"),
    ];
    for (const { end } of twins) await agent.send(end);
    await agent.stop();
    const { delegations } = await workspace.live();
    deepEqual(delegations.map(({ report }) => report.findings[0].missing), [[[1, 120]], [[
      1,
      120,
    ]]]);
  },
);
