import { readOrigin } from "../../lib/project/origin.ts";
import { parseProject } from "../../lib/project/settings.ts";
import { runsFor } from "../../lib/project/templates.ts";
import { ok } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { REAL_HOST } from "../support/in_process.ts";

fuzzTest("waybill.json", () => ({
  samples: ["colcon", "cmake", "pytest"].map((system) =>
    JSON.stringify(
      {
        version: 1,
        runs: runsFor(system, { isCheckout: true, otherSources: ["vendor"] }),
        skills: { failOn: "review", exclude: ["vendor"], deny: ["network.*"] },
        gate: { tests: "test", sendBack: 2, mustRead: ["docs/*.md"] },
      },
      null,
      2,
    )
  ),
  run(_, text) {
    const seen = new Set([undefined]);
    for (const run of parseProject(text, "/ws/waybill.json").runs.values()) {
      ok(seen.has(run.follows) && run.command.trim() && !run.name.includes("/"));
      seen.add(run.name);
    }
  },
}));

fuzzTest("run.json", (scratch) => ({
  samples: [
    '{"version": 1, "settings": {"command": "c", "watch": ["src"]}, "caller": 7, "narrowed": false, "files": {"fingerprint": "f", "basis": "b"}, "failed": 0}',
  ],
  run(input) {
    scratch.write("run.json", input);
    readOrigin(REAL_HOST, scratch.dir);
  },
}), 5);
