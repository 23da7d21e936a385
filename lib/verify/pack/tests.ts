// `evidence tests` on a pack.

import { quote } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { incomplete } from "../../evidence/judge/report.ts";
import { judgeTests, type TestsOptions, type TestsReport } from "../../evidence/tests.ts";
import { isEvidence } from "../demands.ts";
import { worst } from "../report.ts";
import { verify } from "../verify.ts";

/** Judges the pack's test runs, and not the builds that they follow. Of several, the worst speaks. */
export async function testsInPack(
  host: Host,
  { record: path, ...terms }: TestsOptions,
): Promise<TestsReport & { record: string }> {
  const { items, reasons, packs } = await verify(host, { ...terms, paths: [path] });
  const records = items.filter(isEvidence);
  const followed = new Set(records.map(({ report }) => report.observed.follows?.record_digest));
  const runs = records.filter(({ report: { observed, record_status, record_digest } }) =>
    observed.tests || (record_status === "incomplete" && !followed.has(record_digest ?? ""))
  );
  const status = worst(runs.map((run) => run.status));
  const chosen = runs.find((run) => run.status === status) ?? records[0];
  if (chosen) return { record: chosen.path, ...judgeTests(chosen.report, terms) };
  const empty = `The pack ${quote(path)} holds no evidence record. Check the path.`;
  const report = incomplete({ declared: {} }, packs.length === 0 ? reasons : [empty]);
  return { record: path, ...judgeTests(report) };
}
