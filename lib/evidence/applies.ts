// Finds, among many records, those that apply to a workspace. It costs one scan, and a small
// manifest for each. This only chooses a record: its verdict comes from `inspect`.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { changesBetween, changesSince, environmentSince } from "./judge/differences.ts";
import { fingerprint } from "./judge/fingerprint.ts";
import { isJudged, rootsFor, settleTerms, type TermsOptions } from "./judge/terms.ts";
import type { StoredRecord } from "./record/model.ts";
import { decodeManifest, readManifest } from "./record/read.ts";
import { filesOf } from "./snapshot/capture.ts";
import type { Scan, Scanner } from "./snapshot/scan.ts";
import { producedScope } from "./snapshot/scope.ts";
import { locateAgain, type Roots } from "./snapshot/workspace.ts";

/** A record as its manifest describes it. Its log and snapshots have not been checked. */
export type PeekedRecord = StoredRecord & { folder: string };

type Where = TermsOptions & { workspace?: string };

export function peekRecord(host: Host, folder: string): PeekedRecord {
  return { ...decodeManifest(host, readManifest(host, folder)), folder };
}

/** False also for a record whose manifest is damaged. */
export function isOpen(host: Host, folder: string): boolean {
  const record = attempt(() => peekRecord(host, folder));
  return !(record instanceof WaybillError) && !record.ending;
}

/**
 * Whether `inspect` would list no difference, whatever the declared outcome.
 *
 * @throws Where it could not look.
 */
export async function applies(
  host: Host,
  peeked: PeekedRecord,
  where: Where,
  scanner: Scanner,
): Promise<boolean> {
  const { ending, scope, findings: { fingerprints } } = peeked;
  if (!ending) return false;
  const record = { ...peeked, ending }, terms = settleTerms(host, record, where);
  const roots = rootsFor(host, record, terms, where.workspace);
  if (!fingerprints || terms.mappings.length > 0) {
    const since = await changesSince(host, scanner, record, roots, terms);
    return since.changes.length === 0 &&
      !changesBetween(record).changes.some(({ section, name }) => isJudged(terms, section, name));
  }
  for (const section of terms.judged) {
    if (fingerprints.changed_between.includes(section)) return false;
    if (section === "environment") {
      if (environmentSince(host, record, roots).length > 0) return false;
      continue;
    }
    const scan = await scanner(roots[0], section === "files" ? scope : producedScope(scope));
    if (fingerprintOf(host, scan, roots, scope.portable) !== fingerprints[section]) return false;
  }
  return true;
}

/** What a record's `fingerprints.files` would be, had it been finished in this workspace now. */
export async function fingerprintNow(
  host: Host,
  record: StoredRecord,
  workspace: string | undefined,
  scanner: Scanner,
): Promise<string> {
  const roots = locateAgain(host, record.roots, workspace), { scope } = record;
  return fingerprintOf(host, await scanner(roots[0], scope), roots, scope.portable);
}

const known = new WeakMap<Scan, Map<string, string>>();

function fingerprintOf(host: Host, scan: Scan, roots: Roots, portable: boolean): string {
  const ofScan = known.get(scan) ?? new Map<string, string>();
  const key = JSON.stringify(portable && [...new Set(roots)]);
  const digest = ofScan.get(key) ?? fingerprint(host, filesOf(scan, roots), portable);
  known.set(scan, ofScan.set(key, digest));
  return digest;
}
