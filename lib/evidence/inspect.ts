import type { Host } from "../core/host.ts";
import { isPackageManifest, type Package } from "./colcon/model.ts";
import type { Change } from "./judge/compare.ts";
import { changesBetween, changesSince, type FinishedRecord } from "./judge/differences.ts";
import { type EvidenceReport, judge } from "./judge/report.ts";
import { rootsFor, scansWorkspace, settleTerms, type TermsOptions } from "./judge/terms.ts";
import { withRecord } from "./record/open.ts";
import { requireEnding } from "./record/read.ts";
import { createScanner, type Scanner } from "./snapshot/scan.ts";

/** The options of `evidence inspect`. */
export interface InspectOptions extends TermsOptions {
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
  return withRecord(host, options, async (stored) => {
    const record = { ...stored, ending: requireEnding(stored, options.record) };
    const terms = settleTerms(host, record, options);
    const roots = rootsFor(host, record, terms, options.workspace);
    const since = await changesSince(host, scanner, record, roots, terms);
    const { git } = record.findings;
    return judge({
      record,
      digest: record.digest,
      workspace: scansWorkspace(terms) ? roots[0] : undefined,
      terms,
      filesHashed: since.filesHashed,
      changes: changesBetween(record).changes.concat(since.changes),
      packages: await packagesNow(host, roots[0], record, since.changes),
      git: git && (await import("./git/identity.ts")).withPositionsNow(host, git, roots[0], terms),
      since,
    });
  });
}

/** The recorded packages and those added since. A record that stores none still has their paths. */
async function packagesNow(
  host: Host,
  workspace: string,
  { findings, ending }: FinishedRecord,
  changes: readonly Change[],
): Promise<Package[]> {
  const added = changes
    .filter(({ section, change }) => section === "files" && change === "added")
    .map(({ name }) => ({ path: name })).filter(({ path }) => isPackageManifest(path));
  if (findings.packages && added.length === 0) return findings.packages;
  const { findPackages } = await import("./colcon/packages.ts");
  return [
    ...findings.packages ?? findPackages(host, workspace, ending.after.entries()),
    ...findPackages(host, workspace, added),
  ];
}
