import {
  claudeHook,
  claudeRead,
  delegationTable,
  delegationTest,
  DIR,
  jsonLines,
  LOG,
} from "../handoff/support.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { REPOSITORY, scratchTest } from "../support/scratch.ts";

const FIXTURES = `${REPOSITORY}/fixtures/handoff`;

scratchTest("three inputs, a follow-up and one overstated claim", async (scratch) => {
  await scratch.sh(
    `cp -R "$FIXTURES/project/." .
    waybill handoff dispatch job --task t --instructions Check. \\
      --input docs/limits.md --input docs/stop-test.md --input log=logs/run.log
    waybill handoff dispatch job --task t --instructions More. --input docs/addendum.md --final
    waybill handoff observe job "$FIXTURES/transcripts/claude-code.jsonl" --cwd . --agent auditor
    for ref in limits stop-test addendum; do
      waybill handoff attest job --id r1 --input docs/$ref.md --mode full
    done
    waybill handoff attest job --id r1 --input log --mode partial --scope 'lines 16-20'`,
    { env: { FIXTURES } },
  );
  const { stdout } = await scratch.run(["handoff", "audit", "job"], { exit: 1 });
  match(stdout, /^Gaps: 1 gap and 0 notices for 4 supplied inputs/);
  match(stdout, /docs\/limits.md +handoff 1, 39 lines +lines 1-20 +full/);
  match(stdout, /never delivered lines 21-39/);
  const report = await scratch.json(["handoff", "audit", "job"], { exit: 1 });
  deepEqual(Object.keys(report), [
    "status",
    "telemetry_status",
    "inputs",
    "agents",
    "findings",
    "limits",
  ]);
});

scratchTest("a folder in the first stored format is still read", async (scratch) => {
  const args = ["handoff", "audit", `${FIXTURES}/format-1`, "--root", `${FIXTURES}/project`];
  const { findings } = await scratch.json(args, { exit: 1 });
  deepEqual(findings.map(({ code, ref }) => [code, ref]), [["overstated-scope", "docs/limits.md"]]);
});

scratchTest("so is one in the second", async (scratch) => {
  const args = ["handoff", "audit", `${FIXTURES}/format-2`, "--root", `${FIXTURES}/project`];
  const { findings, agents, prompt_hidden } = await scratch.json(args, { exit: 1 });
  deepEqual(findings.map(({ code, ref, missing }) => [code, ref, missing]), [
    ["required-unread", "docs/limits.md", [[21, 30]]],
    ["unconfirmed-claim", "docs/addendum.md", undefined],
  ]);
  deepEqual(agents.map(({ id, counted }) => [id, counted]), [["other", false], ["worker", true]]);
  equal(prompt_hidden, true);
});

delegationTest(
  "the verdict says when claims were not checked, and escapes users' text",
  async (d) => {
    d.dispatch(["\x1b[2J=a.md"]);
    await d.run(["handoff", "audit", DIR], { exit: 2 });
    d.attest("a.md", "partial", { scope: "\x1b[31m" });
    const { stdout } = await d.run(["handoff", "audit", DIR], { exit: 0 });
    match(stdout, /^Unchecked.*\nClaims were not checked/);
    ok(!stdout.includes("\x1b"));
  },
);

delegationTable("a claim that names no lines is clean only where all were delivered", {
  "an earlier read that the log lacks": [10, "reused_prior", /^Unchecked/],
  "one that it shows": [100, "reused_prior", /^Clean/],
  "a scope in words": [10, "partial", /^Unchecked/],
}, async (d, last, mode, headline) => {
  const { handoff_id: prior } = d.dispatch(["a.md"]);
  await d.observe(claudeRead(1, last));
  d.attest("a.md", mode, { prior, scope: "nearly all of it" });
  match((await d.run(["handoff", "audit", DIR], { exit: 0 })).stdout, headline);
});

delegationTest("concurrent writers lose nothing, and log nothing twice", async (d) => {
  const refs = ["a.md", "b.md", "c.md", "d.md"];
  const run = (args, stdin?) =>
    d.run(["handoff", args[0], DIR, ...args.slice(1)], { exit: 0, stdin });
  await Promise.all(
    refs.map((ref) => run(["dispatch", "--task=t", "--instructions=i", "--input", ref])),
  );
  const calls = Array.from({ length: 5000 }, (_, n) => claudeRead(1, 1, { id: `import${n}` }));
  d.write("t.jsonl", jsonLines(calls.flat()));
  await Promise.all([
    run(["observe", "t.jsonl"]),
    run(["observe", "t.jsonl"]),
    ...refs.map((ref) => run(["attest", "--id=r1", "--mode=partial", "--scope=x", "--input", ref])),
    ...refs.map((id) =>
      run(["hook", "--host=claude-code"], JSON.stringify(claudeHook(2, 2, { tool_use_id: id })))
    ),
  ]);
  equal(d.events().filter(({ access }) => access === "read").length, 5004);
  equal(d.audit().telemetry_status, "available");
  deepEqual(d.findings(), refs.slice(1).map((ref) => `unverified-reading-claim ${ref}`));
});

delegationTable("a hook that fails exits 0, says so, and leaves an opaque event", {
  "on broken input": [[DIR, "--host", "claude-code"], "{", ""],
  "on a usage error": [["--host", "codex", DIR, "--typo"], "{}", ""],
  "for Gemini CLI": [[DIR, "--host=gemini"], "", "{}\n"],
}, async (d, args, stdin, printed) => {
  d.dispatch(["a.md"]);
  const { stdout, stderr } = await d.run(["handoff", "hook", ...args], { exit: 0, stdin });
  deepEqual([stdout, d.credited()], [printed, "?"]);
  match(stderr, /could not record this event/);
});

delegationTest("a hook creates no folder, and does not read the log", async (d) => {
  const stdin = JSON.stringify(claudeHook(1, 9));
  await d.run(["handoff", "hook", DIR, "--host", "claude-code"], { exit: 0, stdin });
  ok(!d.list().includes("workspace"));
  d.dispatch(["a.md"]);
  d.write(LOG, "not JSON\n");
  await d.run(["handoff", "hook", DIR, "--host", "claude-code"], { exit: 0, stdin });
  match(d.read(LOG), /^not JSON\n.*"end_line":9.*\n$/);
});

delegationTest("the command that hook-config prints works from any folder", async (d) => {
  const dir = "it's a job";
  d.dispatch(["a.md"], { dir });
  const config = async (host) =>
    JSON.parse((await d.run(["handoff", "hook-config", dir, "--host", host])).stdout);
  const [{ hooks: [{ command, timeout }] }] = (await config("claude-code")).hooks.PostToolUse;
  await d.sh(`cd /; ${command}`, { stdin: JSON.stringify(claudeHook(1, 9)) });
  deepEqual([timeout, d.audit({ dir }).inputs[0].observed.lines], [10, [[1, 9]]]);
  equal((await config("gemini")).hooks.AfterTool[0].hooks[0].timeout, 10_000);
});
