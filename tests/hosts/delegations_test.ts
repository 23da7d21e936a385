// Delegations and required reading, end to end on each real host.

import { deepEqual, doesNotMatch, equal, match } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";
import { HOSTS } from "./harness/install.ts";
import { delegate, handBack, read, shell } from "./harness/script.ts";
import { playIn, reasonsOf } from "./project.ts";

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
}
