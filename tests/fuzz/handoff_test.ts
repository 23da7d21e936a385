import { readdirSync } from "node:fs";
import { parseMarkdown } from "../../lib/core/markdown.ts";
import { decodeText } from "../../lib/core/text.ts";
import { recordHook } from "../../lib/handoff/hook.ts";
import { clampRanges, mergeRanges } from "../../lib/handoff/ranges.ts";
import { withClaim } from "../../lib/handoff/reported/edit.ts";
import { scopeBlocks } from "../../lib/handoff/reported/response.ts";
import { scopeRanges } from "../../lib/handoff/reported/scope.ts";
import { parseRequirement, requiredLines } from "../../lib/handoff/supplied/required.ts";
import { renderAudit } from "../../lib/render/handoff/audit_text.ts";
import { createStyle } from "../../lib/render/text.ts";
import { CLAUDE, CODEX, GEMINI, STRACE } from "../handoff/samples.ts";
import {
  claudeHook,
  claudeRead,
  codexShell,
  Delegation,
  DIR,
  jsonLines,
  LOG,
  text,
} from "../handoff/support.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { REPOSITORY } from "../support/scratch.ts";

/** Each case goes through the disk. */
const COST = 10;
const RECORD = `${DIR}/handoffs/001.json`, RESPONSE = `${DIR}/r1-response.md`;

/** A delegation in the fuzzer's scratch folder, with `a.md` supplied and claimed. */
function delegationIn(scratch) {
  const d = new Delegation(scratch.dir);
  d.dispatch(["a.md"], { allow: ["c.*"] });
  d.attest("a.md", "partial", { scope: "lines 1-9" });
  return d;
}

/** Whatever was logged can be audited, and holds none of an input's text. */
async function checkWriter(d, write) {
  d.write(LOG, "");
  await write();
  equal(d.audit().reasons, undefined);
  ok(!d.read(LOG).includes(text("a", 50, 50).trim()));
}

const written = (rows) =>
  Object.values(rows).map(([records]) => Array.isArray(records) ? jsonLines(records) : records);

for (const [name, rows] of Object.entries({ CLAUDE, CODEX, GEMINI, STRACE })) {
  fuzzTest(`handoff transcripts, ${name}`, (scratch) => {
    const d = delegationIn(scratch);
    return {
      samples: written(rows),
      run: (input) => checkWriter(d, () => d.observe(input)),
    };
  }, COST);
}

fuzzTest("handoff shell commands", (scratch) => {
  const d = delegationIn(scratch);
  return {
    samples: [
      "cd . && nl -ba a.md | sed -n '1,5p;$p' | head -n -1",
      "for f in {a,b}.md *.md; do awk 'NR>=2&&NR<9{print NR, $0}' \"$f\"; done > x",
      "env A=b timeout 5 bash -lc 'tail -n +3 < a.md' | tee y; rg -n x $(ls)",
    ],
    run: (_, command) =>
      checkWriter(d, async () => {
        await d.observe(codexShell(command, text("a", 3, 7)));
        const { lines } = d.audit().inputs[0].observed;
        ok(lines.every(([first, last]) => first >= 3 && last <= 7));
      }),
  };
}, COST);

const HOOK_EVENTS = {
  "claude-code": [
    claudeHook(1, 9),
    { tool_name: "Bash", tool_input: { command: "cat a.md" }, tool_response: { stdout: "x" } },
    { hook_event_name: "SubagentStop", agent_id: "a1", agent_transcript_path: "a.md" },
    { hook_event_name: "InstructionsLoaded", file_path: "a.md", cwd: "." },
  ],
  codex: [
    { tool_name: "Bash", tool_input: { command: "head a.md" }, tool_response: text("a", 1, 10) },
    { tool_name: "apply_patch", tool_input: { input: "*** Add File: x" }, tool_response: "" },
  ],
  gemini: [{
    timestamp: "2026-03-02T00:00:00Z",
    tool_name: "read_file",
    tool_input: { file_path: "a.md", start_line: 2 },
    tool_response: { llmContent: text("a", 2, 9) },
  }],
};

for (const [host, events] of Object.entries(HOOK_EVENTS)) {
  fuzzTest(`handoff hook events, ${host}`, (scratch) => {
    const d = delegationIn(scratch);
    return {
      samples: events.map((event) => JSON.stringify(event)),
      run: (_, event) => checkWriter(d, () => recordHook(d.host, { dir: DIR, host }, event)),
    };
  }, COST);
}

const OTHERS_FILES = {
  [RECORD]:
    '{"sequence":1,"dispatched_at":"2026-01-02T03:04:05Z","supplied_inputs":[{"ref":"a.md"}]}',
  [LOG]:
    '{"tool":"view_file","target":"a.md","start_line":1,"end_line":9,"timestamp":1800000000}\n',
  [RESPONSE]:
    'See [b](b.md#L3), `c.md:4`.\n> ```\n> {"review_scope":{"a.md":{"mode":"full"}}}\n> ```',
};

for (const [file, sample] of Object.entries(OTHERS_FILES)) {
  fuzzTest(`handoff audit of ${file.slice(DIR.length + 1)}`, async (scratch) => {
    const d = delegationIn(scratch);
    await d.observe([...claudeRead(1, 9), ...claudeRead(20, 29, { id: "t2" }).slice(0, 1)]);
    return {
      samples: [d.read(file), sample],
      run(input) {
        d.remove(file);
        d.write(file, input);
        const report = d.audit();
        equal(report.status === "incomplete", report.reasons !== undefined);
        renderAudit(report, createStyle(false));
      },
    };
  }, COST);
}

fuzzTest("handoff attest, whose claim is then the one that stands", () => ({
  samples: [
    OTHERS_FILES[RESPONSE],
    '# A\r\n\r\n- ```json\r\n  {"reported_review_scope":{"a":1,"b":2}}\r\n  ```\r\n~~~sh\r\nls',
  ],
  run(input) {
    const blocks = parseMarkdown(decodeText(withClaim(input, "r.md", "a", "new"), "r.md"));
    const claims = scopeBlocks(blocks, "r.md").map(({ json, key }) => json.get(key).get("a").value);
    equal(claims.findLast((claim) => claim !== undefined), "new");
  },
}));

fuzzTest("handoff requirements", () => ({
  samples: ["docs/a:b.md:40-120", "a.md:L3–L9, 12, 95-"],
  run(_, word) {
    const requirement = parseRequirement(word), lines = requiredLines(requirement, 100);
    ok(word.startsWith(requirement.path) && lines.length > 0);
    deepEqual(lines, clampRanges(lines, 100));
  },
}));

fuzzTest("handoff captures, found through a folder", (scratch) => {
  const d = delegationIn(scratch), captured = `${REPOSITORY}/fixtures/handoff/captured`;
  const names = readdirSync(captured, { recursive: true }).filter((name) =>
    /sessions.*jsonl$/.test(name)
  );
  return {
    samples: names.map((name) => Deno.readTextFileSync(`${captured}/${name}`)),
    run(input) {
      d.write("sessions/t.jsonl", input);
      return checkWriter(d, () => d.observeFiles(["sessions"], { cwd: "." }));
    },
  };
}, COST);

fuzzTest("handoff scopes", () => ({
  samples: [
    "lines 45-1,300, L3-L9; not pages 10–20",
    "between 3 and 9, first 40 lines, 50 to the end",
  ],
  run(_, scope) {
    const ranges = scopeRanges(scope);
    deepEqual(ranges, mergeRanges(ranges));
    ok(ranges.flat().every((line) => Number.isSafeInteger(line) && line >= 1));
  },
}));
