// The lines that waybill credits, against the lines that a real host's model was sent.

import { deepEqual, equal, ok } from "../support/assert.ts";
import { eachRow } from "../support/table.ts";
import { type HostName, HOSTS } from "./harness/install.ts";
import { runHost } from "./harness/run.ts";
import { ReadingProject } from "./reading_project.ts";
import { shellWays, type Way, waysOf } from "./reading_ways.ts";

/** How the calls reach the log, and whether that can be exact. */
const ROUTES = { "transcript": true, "hook": true, "hook, before any stop": false };
const TOOL_EVENT = /^(?:PostToolUse|PostToolUseFailure|InstructionsLoaded|AfterTool)$/;

async function tryWays(host: HostName, ways: Record<string, Way>, args: string[] = []) {
  using project = new ReadingProject();
  const plans = Object.entries(ways).map(([label, way], at) => {
    const name = way.name ?? `way${at + 10}.txt`, path = project.add(name, way);
    for (const [other, text] of Object.entries(way.beside ?? {})) {
      project.write(`project/${other}`, text);
    }
    const prompt = way.prompt?.(name, Deno.readTextFileSync(path));
    return { ...way, label, steps: way.steps?.(name, path) ?? [], prompt };
  });
  ok(plans.length >= 20);
  await project.dispatch(...Object.keys(ROUTES));
  await project.installHook(host, "hook");
  const prompt = plans.flatMap((plan) => plan.prompt ?? []).join(" ") || "Go.";
  using run = await runHost(host, plans.flatMap(({ steps }) => steps), {
    cwd: project.root,
    spy: true,
    prompt,
    args,
  });
  equal(run.code, 0, run.stderr);

  await project.handoff("observe", "transcript", run.transcripts);
  for (const event of run.events.filter((event) => TOOL_EVENT.test(event.hook_event_name))) {
    await project.handoff("hook", "hook, before any stop", ["--host", host], JSON.stringify(event));
  }
  await eachRow(Object.entries(ROUTES), async ([route, isExact]) => {
    project.claimAll(route);
    const rows = (await project.compare(route, run.told())).map((row, at) => ({
      ...row,
      way: plans[at].label,
    }));
    const [sent, over, under] = ["sent", "over", "under"].map((key) =>
      rows.reduce((sum, row) => sum + row[key], 0)
    );
    const short = rows.filter((row) => row.under > 0).length;
    console.log(
      `${route}: ${rows.length} ways, ${sent} lines sent, ${over} over-credited, ` +
        `${under} under-credited (${(100 * under / sent).toFixed(1)}%) in ${short} ways`,
    );
    deepEqual(rows.filter((row) => row.over > 0), []);
    const { provisional = false } = await project.handoff("audit", route);
    equal(provisional, !isExact && under < sent);
    if (!isExact) return;
    deepEqual(rows.filter((row, at) => row.under > 0 && !plans[at].earnsLess), []);
    // A claim to have read it all is a gap if, and only if, it is false.
    deepEqual(rows.filter((row, at) => row.isWhole === row.hasGap && !plans[at].isExcepted), []);
    // A way that the host refused would pass for one that is credited exactly.
    deepEqual(rows.filter((row, at) => (row.sent === 0) !== (plans[at].sendsNothing ?? false)), []);
  });
}

for (const host of HOSTS) {
  Deno.test(`${host} is credited with no line that its model was not sent`, () =>
    tryWays(host, waysOf(host)));
}

Deno.test("nor is codex, with a model that has no code mode", () =>
  tryWays("codex", shellWays((cmd) => ({ tool: "exec_command", args: { cmd } })), [
    "--model",
    "gpt-5.5",
  ]));
