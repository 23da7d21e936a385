// What the real hosts wrote of one run with two subagents. tests/hosts checks the same, live.

import { readdirSync } from "node:fs";
import { deepEqual, equal, match, ok, rejects } from "../support/assert.ts";
import { REPOSITORY } from "../support/scratch.ts";
import { claudeHook, delegationTable, delegationTest, LOG, text } from "./support.ts";

const INSTRUCTIONS = { "claude-code": "CLAUDE.md", codex: "AGENTS.md", gemini: "GEMINI.md" };

/** The lines that each agent's model was sent. The kid is a fork, except on Gemini CLI. */
const SENT = {
  "claude-code": {
    main: "a.md 1-6; d.md 1-3; e.md 1-2; rules 1-4",
    kid: "a.md 1-6; b.md 1-5; e.md 1-2; rules 1-4",
    sibling: "c.md 1-3; rules 1-4",
  },
  codex: {
    main: "a.md 1-6; d.md 1-3; rules 1-4",
    kid: "a.md 1-6; b.md 1-5; rules 1-4",
    sibling: "c.md 1-3; rules 1-4",
  },
  gemini: {
    main: "a.md 1-6; d.md 1-3; e.md 1-2; rules 1-4",
    kid: "b.md 1-5; rules 1-4",
    sibling: "c.md 1-3; rules 1-4",
  },
};

/** Supplies the project's files, and puts a host's capture beside them. */
function unpack(d, host: string) {
  const from = `${REPOSITORY}/fixtures/handoff/captured/${host}`;
  const names = readdirSync(from, { recursive: true }).filter((name) => /\.jsonl?$/.test(name));
  for (const name of names) {
    const captured = Deno.readTextFileSync(`${from}/${name}`);
    d.write(
      name,
      captured.replaceAll("/project/", `${d.dir}/`).replaceAll(/\/project\b/g, d.dir).replaceAll(
        '"/sessions',
        `"${d.dir}/sessions`,
      ),
    );
  }
  d.write("e.md", text("e", 1, 2));
  d.write(INSTRUCTIONS[host], text("rules", 1, 4));
  d.dispatch(["a.md", "b.md", "c.md", "d.md", "e.md", `rules=${INSTRUCTIONS[host]}`]);
  const files = names.filter((name) => /^sessions.*\.jsonl$/.test(name));
  const holding = (line: string) => files.find((name) => d.read(name).includes(line));
  return {
    main: holding("Sentence 3 of d.md"),
    kid: holding("of b.md"),
    sibling: holding("of c.md"),
  };
}

const format = (rows) =>
  rows.filter(([, lines]) => lines?.length).map(([ref, lines]) =>
    `${ref} ${lines.map((r) => r.join("-"))}`
  ).join("; ");
const credited = (d) => format(d.audit().inputs.map(({ ref, observed }) => [ref, observed.lines]));
const sentTo = (d, id) =>
  format(
    d.audit().inputs.map(({ ref, observed_by }) => [
      ref,
      observed_by?.find(({ agent }) => agent === id)?.lines,
    ]),
  );

async function replayHooks(d, host, options = {}) {
  for (const line of d.read("hooks.jsonl").trimEnd().split("\n")) {
    await d.hook(host, JSON.parse(line), options);
  }
}

const EACH_HOST = Object.fromEntries(Object.keys(SENT).map((host) => [host, [host]]));
const EACH_AGENT = Object.fromEntries(
  Object.keys(SENT).flatMap((host) =>
    Object.keys(SENT[host]).map((who) => [`${host} ${who}`, [host, who]])
  ),
);

delegationTable(
  "an agent is found by its id, and credited with what it was sent",
  EACH_AGENT,
  async (d, host, who) => {
    const files = unpack(d, host), [{ agent }] = await d.observeFiles([files[who]]);
    for (const from of [files[who], files.main, "sessions"]) {
      d.remove(LOG);
      await d.observeFiles([from], { agent });
      deepEqual([credited(d), d.findings(), d.audit().telemetry_status], [
        SENT[host][who],
        [],
        "available",
      ]);
    }
  },
);

delegationTable(
  "a hook tells the agents apart, and naming one settles who counts",
  EACH_HOST,
  async (d, host) => {
    const files = unpack(d, host);
    await replayHooks(d, host);
    deepEqual(d.findings(), ["unknown-worker"]);
    deepEqual(
      d.audit().agents.map(({ id }) => sentTo(d, id)).sort(),
      Object.values(SENT[host]).sort(),
    );
    await d.observeFiles([files.sibling]);
    deepEqual([credited(d), d.findings()], [SENT[host].sibling, []]);
  },
);

delegationTable(
  "a parent's transcript alone neither passes nor accuses a subagent",
  EACH_HOST,
  async (d, host) => {
    await d.observeFiles([unpack(d, host).main]);
    d.attest("b.md", "partial", { scope: "lines 1-5" });
    const findings = d.findings().filter((found) => !found.startsWith("unattested"));
    deepEqual([credited(d), findings], [SENT[host].main, [
      "unconfirmed-claim b.md",
      "unknown-worker",
    ]]);
  },
);

delegationTable("an agent is found by another name", {
  "a type": ["claude-code", "fork", "kid"],
  "a description": ["claude-code", "sibling", "sibling"],
  "a task": ["codex", "kid", "kid"],
}, async (d, host, agent, who) => {
  await d.observeFiles([unpack(d, host).main], { agent });
  equal(credited(d), SENT[host][who]);
});

delegationTable("an agent that cannot be told is refused, with those there are", {
  "an unknown id": ["claude-code", "nobody", /No transcript of the agent "nobody"/],
  "a type that two have": ["codex", "default", /2 agents go by "default"/],
  "the same, on Gemini CLI": ["gemini", "generalist", /2 agents go by "generalist"/],
}, async (d, host, agent, message) => {
  const { main } = unpack(d, host);
  await rejects(d.observeFiles([main], { agent }), { message, remedy: /one of these ids: \w{8}/ });
  equal(d.audit().telemetry_status, "unknown");
});

delegationTest("without --agent, a folder must hold one conversation", async (d) => {
  unpack(d, "codex");
  equal((await d.observeFiles(["sessions"])).length, 3);
  ok(d.findings().includes("unknown-worker"));
  unpack(d, "gemini");
  await rejects(d.observeFiles(["sessions"]), { message: /several conversations/ });
  await rejects(d.observeFiles(["workspace"]), { message: /no agent's transcript/ });
});

delegationTest("a hook for one type of subagent logs no other", async (d) => {
  unpack(d, "claude-code");
  await replayHooks(d, "claude-code", { agent: "fork" });
  deepEqual([credited(d), d.findings()], [SENT["claude-code"].kid, []]);
});

delegationTest("on Gemini CLI, whose hooks name no subagent, the recordings do", async (d) => {
  unpack(d, "gemini");
  await replayHooks(d, "gemini", { agent: "generalist" });
  deepEqual([credited(d), d.findings()], ["b.md 1-5; c.md 1-3; rules 1-4", ["unknown-worker"]]);
});

delegationTest("a subagent that leaves no transcript is still known to have run", async (d) => {
  d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 100));
  await d.hook("claude-code", {
    hook_event_name: "SubagentStop",
    session_id: "s1",
    agent_id: "a1",
  });
  deepEqual([d.credited(), d.findings()], ["?", ["unknown-worker"]]);
});

delegationTest("a fork whose parent's transcript is gone is in doubt", async (d) => {
  const { main, kid } = unpack(d, "claude-code");
  d.remove(main);
  await d.observeFiles([kid]);
  deepEqual([d.credited("a.md"), d.credited("b.md")], ["?", "1-5?"]);
});

delegationTest("exec --json confirms no claim, and the rollout replaces it", async (d) => {
  const { main } = unpack(d, "codex");
  await d.observeFiles(["exec.jsonl"]);
  // The script read these lines, and did not print them.
  d.attest("d.md", "partial", { scope: "lines 97-100" });
  const verdict = () => d.audit().findings.find(({ ref }) => ref === "d.md");
  match(verdict().message, /does not show whether the model was sent/);
  await d.observeFiles([main], { agent: d.audit().agents[0].id });
  deepEqual([verdict().code, verdict().missing], ["overstated-scope", [[97, 100]]]);
});
