// Delegations and required reading, end to end on each real host.

import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { HOSTS } from "./harness/install.ts";
import { cue, delegate, handBack, read, say, shell, spawn } from "./harness/script.ts";
import { CHECK, playIn, reasonsOf } from "./project.ts";

/** Each delegation's status, by the first word of its prompt. */
async function outcomes(scratch) {
  const { delegations, hooks } = await scratch.json(["status"]);
  deepEqual(hooks.flatMap(({ failures }) => failures), []);
  return Object.fromEntries(delegations.map(({ path, status }) => {
    return [scratch.load(`${path}/handoffs/001.json`).instructions.split(" ")[0], status];
  }));
}

for (const host of HOSTS) {
  scratchTest(`${host}: parallel subagents each answer for their own reading`, async (scratch) => {
    const spec = scratch.path("docs/spec.md"), stop = handBack(host, "Read.");
    using run = await playIn(scratch, host, {
      main: delegate(host, {
        skimmer: "Skim it.\nMust read: docs/spec.md",
        reader: "Study it.\nMust read: docs/spec.md:10-20",
        idler: "Check docs/limits.md and src/node.py.",
      }),
      skimmer: [read(host, spec, [1, 39]), stop, shell(host, "tail -n +40 docs/spec.md"), stop],
      reader: [read(host, spec), stop],
      idler: [shell(host, "true"), stop, stop, stop],
    });

    match(reasonsOf(run, "skimmer").join(), /1 of 2[^]*"docs\/spec.md": lines 40-120\n/);
    deepEqual(reasonsOf(run, "reader"), []);
    equal(reasonsOf(run, "idler").length, 2);
    match(reasonsOf(run, "idler")[1], /2 of 2[^]*"docs\/limits.md": lines 1-120\n/);
    doesNotMatch(run.told("idler"), /node.py": lines/);
    deepEqual(await outcomes(scratch), { Skim: "holds", Study: "holds", Check: "differs" });
  });
}

// Gemini CLI gives a subagent no tool with which to delegate.
for (const host of HOSTS.filter((host) => host !== "gemini")) {
  scratchTest(`${host}: a nested subagent gets a folder of its own`, async (scratch) => {
    const spec = scratch.path("docs/spec.md");
    using run = await playIn(scratch, host, {
      main: delegate(host, { outer: "Lead it.\nMust read: docs/spec.md:1-5" }),
      outer: [...delegate(host, { inner: "Help out.\nMust read: docs/spec.md" }), handBack(host)],
      inner: [read(host, spec), handBack(host, "All of it.")],
    });

    deepEqual([reasonsOf(run, "outer").length, reasonsOf(run, "inner").length], [2, 0]);
    deepEqual(await outcomes(scratch), { Lead: "differs", Help: "holds" });
    equal(scratch.read(".waybill/delegations/2-inner/001-response.md"), "All of it.");
  });

  scratchTest(`${host}: a later message requires reading too`, async (scratch) => {
    const message = `Go on.\nMust read: docs/spec.md:7-9\n${cue("kid")}`;
    const namespace = "collaboration", to = "{{last:agentId: ([a-z0-9]+)}}";
    const followUp = host === "codex"
      ? [
        { tool: "followup_task", namespace, args: { target: "kid", message } },
        { tool: "wait_agent", namespace, args: {} },
      ]
      : [{ tool: "SendMessage", args: { to, summary: "Go on", message } }];
    using run = await playIn(scratch, host, {
      main: [...delegate(host, { kid: "Start it." }), ...followUp],
      kid: [say("Started."), say("Skipped."), shell(host, "head docs/spec.md"), say("Read.")],
    });

    match(reasonsOf(run, "kid").join(), /1 of 2[^]*lines 7-9\n/);
    deepEqual(await outcomes(scratch), { Start: "holds" });
  });
}

scratchTest("claude-code: in the background, in a worktree, and refused", async (scratch) => {
  const host = "claude-code", task = (word) => `${word} it.\nMust read: docs/spec.md`;
  const git = "git -c user.name=test -c user.email=test@example.com";
  await scratch.sh("git init -q");
  using run = await playIn(scratch, host, {
    main: [
      shell(host, `git add -A; ${git} commit -qm Start`),
      spawn(host, "late", task("Postpone"), { run_in_background: true }),
      spawn(host, "apart", task("Isolate"), { isolation: "worktree" }),
      spawn(host, "nobody", task("Refuse"), { subagent_type: "absent" }),
      shell(host, `rm check.sh; ${CHECK}`),
    ],
    late: [
      shell(host, "sleep 2; head docs/spec.md"),
      say("Read."),
      shell(host, "cat docs/spec.md"),
    ],
    apart: [shell(host, "cat docs/spec.md"), shell(host, CHECK)],
  }, { settings: { permissions: { allow: ["Bash", "Agent"], deny: ["Bash(rm:*)"] } } });

  deepEqual([reasonsOf(run, "late").length, reasonsOf(run, "apart").length], [1, 0]);
  deepEqual(await outcomes(scratch), { Postpone: "holds", Isolate: "holds" });
  equal(scratch.list(".waybill").includes("runs"), false, "neither call ran this project's tests");
});

scratchTest(
  "gemini: a built-in subagent is known by the prompt inside its own",
  async (scratch) => {
    const report = { SummaryOfFindings: "None.", ExplorationTrace: [], RelevantLocations: [] };
    const stop = { tool: "complete_task", args: { report } };
    using run = await playIn(scratch, "gemini", {
      main: delegate("gemini", { kid: "Dig in.\nMust read: docs/spec.md" }, {
        agent_name: "codebase_investigator",
      }),
      kid: [stop, read("gemini", "docs/spec.md"), stop],
    });

    match(reasonsOf(run, "kid").join(), /lines 1-120/);
    deepEqual(await outcomes(scratch), { Dig: "holds" });
  },
);
