// An audit sets claims and citations against what was supplied and what the log shows.

import { claimedLines } from "../../lib/handoff/audit/report.ts";
import { delegationFiles } from "../../lib/handoff/folder.ts";
import { deepEqual, equal, match } from "../support/assert.ts";
import {
  claudeRead,
  delegationTable,
  delegationTest,
  DIR,
  jsonLines,
  LOG,
  text,
} from "./support.ts";

const FULL = { mode: "full" }, ALL = ["view_file", "a.md", 1, 100];
const partial = (scope) => ({ mode: "partial", scope });

function rewrite(d, name, change) {
  const path = `${DIR}/handoffs/${name}`, record = d.load(path);
  d.remove(path);
  d.write(path, JSON.stringify({ ...record, ...change }));
}

delegationTable("a claim is set against the log", {
  "read in two parts": [FULL, [["view_file", "a.md", 51, 999], ["readFile", "./a.md", 1, 50]], []],
  "half read": [FULL, [["view_file", "a.md", 1, 50]], ["overstated-scope"]],
  "only hashed and searched": [FULL, [["hash_file", "a.md"], ["grep", "a.md"]], [
    "unverified-reading-claim",
  ]],
  "a read of unknown extent": [FULL, [{ tool: "read_file", target: "a.md" }], [
    "unconfirmed-claim",
  ]],
  "a failed call": [FULL, [{ tool: "read", path: "a.md", status: "error" }], [
    "unverified-reading-claim",
  ]],
  "an opaque call": [FULL, [["bash", "cat $x"]], ["unconfirmed-claim"]],
  "an opaque call on another file": [FULL, [["frob", "b.md"]], ["unverified-reading-claim"]],
  "an opaque call beside a whole read": [FULL, [["bash"], ALL], []],
  "a range that was read": [partial("lines 10-20"), [["view_file", "a.md", 5, 25]], []],
  "a range that was not": [partial("L10-L30"), [["view_file", "a.md", 5, 25]], [
    "overstated-scope",
  ]],
  "a range that overshoots": [partial("lines 90-220"), [ALL], []],
  "a range that does not exist": [partial("lines 200-220"), [ALL], ["overstated-scope"]],
  "a range to the end": [partial("lines 45 to the end"), [["view_file", "a.md", 45, 99]], [
    "overstated-scope",
  ]],
  "a range to the end that was read": [partial("L45-EOF"), [["view_file", "a.md", 45, 100]], []],
  "a scope without lines": [partial("sections 2-3"), [["view_file", "a.md", 50, 51]], []],
  "not read, yet read": [{ mode: "not_read", reason: "x" }, [ALL], [
    "supplied-unreviewed",
    "understated-scope",
  ]],
  "an unknown mode": [{ mode: "skimmed" }, [ALL], ["invalid-attestation"]],
  "no object": ["full", [ALL], ["invalid-attestation"]],
  "a missing field": [{ mode: "partial" }, [ALL], ["invalid-attestation"]],
  "a failed hash": [{ mode: "integrity_check_only", hash_verified: false }, [], [
    "invalid-attestation",
    "supplied-unreviewed",
  ]],
  "an unknown prior": [{ mode: "reused_prior", prior_handoff_id: "x" }, [], [
    "invalid-attestation",
  ]],
  "a prior receipt": [{ mode: "reused_prior", prior_receipt: "x" }, [], []],
}, (d, claim, events, codes) => {
  d.dispatch(["a.md"]);
  d.log(...events);
  d.respond({ "a.md": claim });
  deepEqual(d.findings(), codes.map((code) => `${code} a.md`));
});

delegationTest("an overstated claim names the missing lines, and stays a claim", (d) => {
  d.dispatch(["first=a.md"]);
  d.log(["view_file", d.path("a.md"), 11, 40]);
  d.respond({ "./a.md": FULL });
  const { inputs: [input], findings } = d.audit();
  match(findings[0].message, /lines 1-10, 41-100$/);
  deepEqual([input.ref, input.observed, input.reported], [
    "first",
    { events: 1, lines: [[11, 40]] },
    FULL,
  ]);
  deepEqual(claimedLines(input), [[1, 100]]);
});

delegationTable("telemetry", {
  "empty": ["", "unknown"],
  "marked, without a newline": ['{"status": "telemetry_unavailable"}', "unknown"],
  "marked, beside an event": [
    jsonLines([{ status: "telemetry_unavailable" }, { tool: "ls" }]),
    "partial",
  ],
  "a torn line": ['{"event":"tool_call","tool":"view_file","path":"a.md"}', "partial"],
  "a BOM and blank lines": ['\ufeff{"tool":"ls"}\r\n\r\n', "available"],
}, (d, log, status) => {
  d.dispatch([]);
  d.respond({});
  d.write(LOG, log);
  deepEqual([d.audit().telemetry_status, d.audit().status], [status, "clean"]);
  equal(d.audit({ strict: true }).status, status === "available" ? "clean" : "incomplete");
});

delegationTable("a response cites", {
  "a code span": ["See `b.md`.", ["b.md"]],
  "a position": ["See `b.md:12-30` and [it](./c.md#L3).", ["b.md", "c.md"]],
  "an escaped link": ["[x](my%20notes.md)", ["my notes.md"]],
  "a link from its own folder": ["[x](../../../../b.md)", ["b.md"]],
  "the file that the instructions came from": ["`task.md`", ["task.md"]],
  "a link definition": ["[x]: b.md", ["b.md"]],
  "nothing that is not a file": ["`e.md`, `workspace`, b.md, [x](https://example.com/b.md)", []],
  "nothing in a fence": ["```\n`b.md`\n```", []],
  "nothing that is exempt": [
    `\`a.md\`, \`d.md\`, \`out.md\`, \`${DIR}/r1-response.md\``,
    [],
  ],
}, (d, prose, paths) => {
  for (const name of ["my notes.md", "out.md", "task.md"]) d.write(name, "x");
  d.dispatch(["a.md"], { allow: ["d.*"], instructions: undefined, instructionsFile: "task.md" });
  d.log(ALL, ["write_file", "out.md"], ["view_file", "out.md"], ["view_file", "d.md"]);
  d.respond({ "a.md": FULL }, prose);
  deepEqual(d.findings(), paths.map((path) => `unrecorded-handoff ${path}`));
});

delegationTest("a folder that is the root exempts only its own records", (d) => {
  d.dispatch([], { dir: "." });
  d.write("r-response.md", "`b.md` and `handoffs/001.json`");
  deepEqual(d.findings({ dir: "." }), ["unrecorded-handoff b.md"]);
});

delegationTable("the lineage breaks", {
  "without the first record": [
    (d) => d.remove(`${DIR}/handoffs/001.json`),
    /no record has the number 1/,
  ],
  "without a middle one": [
    (d) => d.remove(`${DIR}/handoffs/002.json`),
    /no record has the number 2/,
  ],
  "at a repeated number": [(d) => rewrite(d, "003.json", { sequence: 2 }), /repeats the number 2/],
  "at a rewritten record": [(d) => rewrite(d, "002.json", { instructions: "x" }), /digest of 002/],
  "after a final record": [
    (d) => rewrite(d, "002.json", { permitted_followup: false }),
    /no follow-up/,
  ],
}, (d, damage, message) => {
  for (let n = 0; n < 3; n++) d.dispatch([]);
  d.respond({});
  damage(d);
  const { status, findings } = d.audit();
  equal(status, "gaps");
  match(
    findings.filter(({ code }) => code === "broken-lineage").map((f) => f.message).join(),
    message,
  );
});

delegationTable("an audit is incomplete, and names the place", {
  "no handoff": [(d) => d.remove(`${DIR}/handoffs`), /no handoff/],
  "no folder": [(d) => d.remove(DIR), /does not exist/],
  "no response": [(d) => d.remove(`${DIR}/r1-response.md`), /no response yet/],
  "a damaged record": [(d) => d.write(`${DIR}/handoffs/002.json`, '{\n"a":'), /002.json", line 2/],
  "a newer record": [(d) => rewrite(d, "001.json", { waybill: { format: 3 } }), /version 3/],
  "a damaged block": [
    (d) => d.write(`${DIR}/r2-response.md`, 'x\n```json\n{"review_scope": {\n```'),
    /r2-response.md", line 3/,
  ],
  "a damaged log": [(d) => d.write(LOG, "{}\nnonsense\n{}\n"), /jsonl", line 2/],
  "a backward range": [(d) => d.log(["view_file", "a.md", 9, 1]), /line 1: end_line/],
  "a newer log": [(d) => d.log({ waybill: 3 }), /version 3/],
}, (d, damage, reason) => {
  d.dispatch(["a.md"]);
  d.attest("a.md");
  damage(d);
  equal(d.audit().status, "incomplete");
  match(d.audit().reasons.join(), reason);
});

delegationTest("a changed input is a notice, and a gap when strict", (d) => {
  d.dispatch(["a.md", "b.md"]);
  d.log(ALL, ["view_file", "b.md", 1, 100]);
  d.respond({ "a.md": FULL, "b.md": FULL });
  d.write("a.md", "x");
  d.remove("b.md");
  deepEqual(d.findings(), ["input-changed a.md", "input-changed b.md"]);
  deepEqual([d.audit().status, d.audit({ strict: true }).status], ["clean", "gaps"]);
});

delegationTest("others' records need little, and get their line count from the file", (d) => {
  const supplied_inputs = [{ ref: "a.md", version: "sha256:7a5e…", lines: "many" }];
  d.write(`${DIR}/handoffs/1.json`, JSON.stringify({ supplied_inputs, extra: 1 }));
  d.log(["view_file", "a.md", 1, 99]);
  d.respond({ "a.md": FULL });
  deepEqual(d.findings(), ["overstated-scope a.md"]);
});

delegationTable("others' records may supply a folder", {
  "whose files may be read": [["view_file", "docs/e.md", 1, 1], ["unconfirmed-claim docs/"]],
  "and nothing beside it": [ALL, ["undeclared-access a.md", "unverified-reading-claim docs/"]],
}, (d, event, expected) => {
  d.write("docs/e.md", "x\n");
  d.write(`${DIR}/handoffs/001.json`, JSON.stringify({ supplied_inputs: [{ ref: "docs/" }] }));
  d.log(event);
  d.respond({ "docs/": FULL }, "See `docs/e.md`.");
  deepEqual(d.findings(), expected);
});

delegationTest("a folder's files are judged alike elsewhere, against a given root", (d) => {
  d.write("tree/a.md", text("a"));
  d.write("tree/job/notes.md", "x");
  const dir = "tree/job";
  d.dispatch(["a.md"], { dir, root: "tree" });
  d.write(`${dir}/observed_access.jsonl`, jsonLines([{ tool: "read", path: "job/notes.md" }]));
  d.attest("a.md", "full", { dir });
  const report = d.audit({ dir }), files = delegationFiles(d.host, d.path(dir));
  deepEqual(files, ["handoffs/001.json", "observed_access.jsonl", "r1-response.md"]);
  deepEqual(delegationFiles(d.host, d.path("tree")), []);
  for (const file of files) d.write(`unpacked/x/${file}`, d.read(`${dir}/${file}`));
  Deno.renameSync(d.path("tree"), d.path("moved"));
  deepEqual(d.audit({ dir: "moved/job" }), report);
  deepEqual(d.audit({ dir: "unpacked/x", root: "moved" }), report);
});

delegationTest("a root that is reached through a link is the same root", async (d) => {
  d.link("door", ".");
  d.dispatch(["door/a.md"], { root: "door" });
  await d.observe(claudeRead(1, 100, { cwd: d.path("door") }));
  d.respond({ "a.md": FULL });
  deepEqual(d.findings(), []);
});
