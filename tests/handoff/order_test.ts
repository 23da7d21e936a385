// What came first: backfilled handoffs, new versions of an input, and the latest claim.

import { deepEqual, equal, throws } from "../support/assert.ts";
import { claudeRead, delegationTable, delegationTest, text } from "./support.ts";

const FULL = { mode: "full" }, ALL = ["view_file", "a.md", 1, 100];
const partial = (scope) => ({ mode: "partial", scope });

delegationTable("a follow-up is backfilled", {
  "after a claim": [(d) => d.respond({ "d.md": FULL }), true],
  "after a read without a time": [(d) => d.log({ tool: "view_file", path: "d.md" }), true],
  "after a read that the log names by its ref": [
    (d) => d.log({ tool: "view_file", path: "ref" }),
    true,
  ],
  "not after a claim of not having read it": [
    (d) => d.attest("d.md", "not_read", { reason: "x" }),
    false,
  ],
  "not after the worker wrote it": [(d) => d.log(["write", "d.md"], ["read", "d.md"]), false],
}, (d, before, isLate) => {
  d.dispatch([]);
  before(d);
  d.dispatch(["ref=d.md"], { allow: ["**"] });
  d.attest("d.md");
  equal(d.findings().includes("backfilled-handoff ref"), isLate);
});

delegationTable("a read that is imported later is dated by its timestamp", {
  "a second before": ["2026-03-01T10:00:00Z", ["backfilled-handoff a.md"]],
  "in the same second": ["2026-03-01T10:00:01Z", []],
  "earlier in that second": ["2026-03-01T10:00:01.499999+00:00", ["backfilled-handoff a.md"]],
  "later, in another zone": ["2026-03-01T09:00:02-01:00", []],
}, async (d, timestamp, expected) => {
  equal(d.dispatch(["a.md"]).dispatched_at, "2026-03-01T10:00:01.500Z");
  await d.observe(claudeRead(1, 100, { timestamp }));
  d.attest("a.md");
  deepEqual(d.findings(), expected);
});

delegationTest("work that began before any dispatch is put on record, and exposed", async (d) => {
  d.attest("a.md");
  await d.observe(claudeRead(1, 100));
  equal(d.audit().status, "incomplete");
  const { already_claimed, already_read } = d.dispatch(["a.md"]).waybill;
  deepEqual([already_claimed, already_read], [["a.md"], ["a.md"]]);
  deepEqual(d.findings(), ["backfilled-handoff a.md"]);
  throws(() => d.attest("a.md", "full", { dir: "mistyped" }), { code: "not-found" });
});

delegationTable("a new version is judged apart", {
  "by timestamps": [(d) => d.log(ALL)],
  "by the place in the log": [
    (d) => d.log({ tool: "view_file", path: "a.md", start_line: 1, end_line: 100 }),
  ],
  "by the digest checked": [(d) => d.observe(claudeRead(1, 100))],
}, async (d, read) => {
  const { handoff_id } = d.dispatch(["a.md"]);
  await read(d);
  d.attest("a.md");
  d.dispatch(["a.md"]);
  d.attest("a.md");
  deepEqual(d.findings(), [], "the same bytes again are the same version");
  d.write("a.md", text("b", 1, 200));
  d.dispatch(["a.md"]);
  deepEqual(d.findings(), ["input-changed a.md"]);
  d.attest("a.md");
  deepEqual(d.findings(), ["unverified-reading-claim a.md"]);
  d.attest("a.md", "reused_prior", { prior: handoff_id });
  deepEqual(d.findings(), ["invalid-attestation a.md"]);
});

delegationTest("a claim without a time is about the version that its response predates", (d) => {
  d.dispatch(["a.md"]);
  d.log(ALL);
  d.respond({ "a.md": FULL });
  d.write("a.md", text("a", 1, 200));
  d.dispatch(["a.md"]);
  deepEqual(d.findings(), ["input-changed a.md"]);
  d.respond({ "a.md": FULL }, "Read it again.");
  deepEqual(d.findings(), ["unverified-reading-claim a.md"]);
});

delegationTest("a claim without a time does not hide which of two dated ones is later", (d) => {
  d.dispatch(["a.md"]);
  d.respond({ "a.md": { ...FULL, attested_at: "2026-03-03T00:00:00Z" } }, "", "r1");
  d.respond({ "a.md": partial("undated") }, "", "r2");
  d.respond({ "a.md": { ...partial("older"), attested_at: "2026-03-02T00:00:00Z" } }, "", "r3");
  equal(d.audit().inputs[0].reported.scope, "undated");
});

delegationTest("of several responses the latest claim counts", (d) => {
  d.dispatch(["a.md", "b.md"]);
  d.respond({ "a.md": partial("x") }, "", "r10");
  d.respond({ "a.md": FULL }, "", "r2");
  d.attest("b.md", "full", { id: "z" });
  d.attest("b.md", "partial", { id: "y", scope: "x" });
  deepEqual(d.audit().inputs.map(({ reported }) => reported.mode), ["partial", "partial"]);
});

delegationTable("a log that is written anew after a new version", {
  "counts for it where its times are later": [(d) => d.log(ALL), []],
  "does not where it is the same, though its clock is ahead": [() => {}, [
    "unverified-reading-claim a.md",
  ]],
}, (d, rewriteLog, expected) => {
  d.dispatch(["a.md"]);
  d.log({ tool: "read", path: "a.md", start_line: 1, end_line: 100, timestamp: d.time + 5000 });
  d.write("a.md", text("b"));
  d.dispatch(["a.md"]);
  d.time += 60_000;
  rewriteLog(d);
  d.attest("a.md");
  deepEqual(d.findings(), expected);
});
