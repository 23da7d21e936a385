// What a hook parses: payloads, command lines, prompts and settings.

import { AGENT_HOSTS, AGENTS } from "../../lib/agents/registry.ts";
import { namedFiles, requiredReading } from "../../lib/hooks/delegations/prompt.ts";
import { readEvent } from "../../lib/hooks/event.ts";
import { Settings } from "../../lib/hooks/install/settings.ts";
import { recognizeRuns } from "../../lib/hooks/runs/recognize.ts";
import { parseProject } from "../../lib/project/settings.ts";
import { captured } from "../hooks/support.ts";
import { ok } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { REAL_HOST } from "../support/in_process.ts";

for (const agent of AGENT_HOSTS) {
  fuzzTest(`the payloads of ${agent}`, async () => {
    const live = await AGENTS[agent].live(), details = await live.details();
    return {
      samples: captured(agent).filter(({ session_id }) => session_id).map((p) => JSON.stringify(p)),
      async run(input) {
        const read = (buffer) => {
          const { length } = input;
          buffer.set(input);
          input = input.subarray(length);
          return length;
        };
        const machine = { ...REAL_HOST, stat: () => undefined, stdin: { read } };
        const { happening, payload } = readEvent(machine, live);
        if (happening.kind === "shell-end") await details.shellEnd(machine, payload);
        if (happening.kind === "wake-up") details.announcedEnds(happening.text);
        if (happening.kind === "subagent-stop") details.stopping(machine, payload);
      },
    };
  }, 3);
}

fuzzTest("command lines against a run", (scratch) => {
  const text = '{"version": 1, "runs": {"test": {"command": "cd build && A=1 ctest -j 2"}}}';
  const project = parseProject(text, scratch.path("waybill.json"));
  return {
    samples: [
      'cd "$PWD/build" || exit 1; A=1 timeout 9 ctest -j 2 -R arm 2>&1 | tail &',
      "bash -lc 'set -o pipefail; (cd ~/build && x=$(A=1 ctest -j 2))' && if a; then b; fi",
    ],
    run: (_, line) => recognizeRuns(REAL_HOST, project, line, scratch.dir),
  };
});

fuzzTest("prompts", () => {
  const locate = (path) => path.endsWith(".md") ? { path, isFolder: false } : undefined;
  return {
    samples: ["**Must read:** `a b.md` (lines 1 to 4), c.md:1-2, 7\nMust read:\n- [d](d.md#L2)"],
    run: (_, prompt) => [namedFiles(prompt, locate), requiredReading(prompt, locate)],
  };
});

fuzzTest("a host's settings", async (scratch) => {
  const live = await AGENTS.gemini.live();
  const open = (content) =>
    new Settings(REAL_HOST, scratch.write("a.json", content), "gemini", live);
  return {
    samples: [
      '// a\n{"ui": {"x": "/*"}, /* b */\n "hooks": {"AfterAgent": [{"hooks": [{"command": "a"}]}]}}',
    ],
    run(input) {
      const installed = open(open(input).withHooks());
      ok(installed.isInstalled && !open(installed.withoutHooks()).isInstalled);
    },
  };
}, 3);
