// `evidence tests` on a pack.

import { quote } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { incomplete } from "../../evidence/judge/report.ts";
import { judgeTests, type TestsOptions, type TestsReport } from "../../evidence/tests.ts";
import { isEvidence } from "../demands.ts";
import { verify } from "../verify.ts";

const WORST_FIRST = ["inconclusive", "failures", "no-failures"] as const;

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
  const verdicts = (runs.length > 0 ? runs : records)
    .map((item) => ({ record: item.path, ...judgeTests(item.report, terms) }));
  const [worst] = WORST_FIRST.flatMap((status) =>
    verdicts.filter(({ tests_status }) => tests_status === status)
  );
  if (worst) return worst;
  const empty = `The pack ${quote(path)} holds no evidence record. Check the path.`;
  const report = incomplete({ declared: {} }, packs.length === 0 ? reasons : [empty]);
  return { record: path, ...judgeTests(report) };
}
