import type { Host } from "../core/host.ts";
import { capture } from "./snapshot/capture.ts";
import { compare } from "./judge/compare.ts";
import { withRecord } from "./record/open.ts";
import { requireEnding } from "./record/read.ts";
import { type EvidenceReport, judge } from "./judge/report.ts";
import { createScanner, type Scanner } from "./snapshot/scan.ts";
import { locateWorkspace, type Roots } from "./snapshot/workspace.ts";

/** The options of `evidence inspect`. */
export interface InspectOptions {
  /** The record's folder. */
  record: string;
  /** The workspace to compare with. Defaults to the recorded one. */
  workspace?: string;
  /** A `record_digest`. Any other manifest is `incomplete`. */
  expect?: string;
}

/** Writes nothing. Callers with several records pass one `scanner`, to share scans. */
export function inspect(
  host: Host,
  options: InspectOptions,
  scanner: Scanner = createScanner(host),
): Promise<EvidenceReport> {
  return withRecord(host, options, async (record) => {
    const { after } = requireEnding(record, options.record), { scope } = record;
    const found = locateWorkspace(host, options.workspace ?? record.roots[0]);
    const roots: Roots = found[0] === record.roots[0] ? [...record.roots, ...found] : found;
    const { snapshot, scan } = await capture(host, scanner, roots, scope);
    return judge({
      record,
      digest: record.digest,
      workspace: roots[0],
      fileCount: scan.fileCount,
      between: compare("between-snapshots", record.before, after, scope.portable),
      since: compare("since-finish", after, snapshot, scope.portable),
    });
  });
}
