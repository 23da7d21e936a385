// Finds, among many records, those that apply to a workspace. It costs one scan, and a small
// manifest for each. This only chooses a record: its verdict comes from `inspect`.

import { WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { inspect } from "./inspect.ts";
import { environmentSince } from "./judge/differences.ts";
import { fingerprint } from "./judge/fingerprint.ts";
import { settleTerms, type TermsOptions } from "./judge/terms.ts";
import type { StoredRecord } from "./record/model.ts";
import { decodeManifest, readManifest } from "./record/read.ts";
import { filesOf } from "./snapshot/capture.ts";
import type { Scan, Scanner } from "./snapshot/scan.ts";
import { producedScope } from "./snapshot/scope.ts";
import { locateAgain, type Roots } from "./snapshot/workspace.ts";

/** A record as its manifest describes it. Its log and snapshots have not been checked. */
export type PeekedRecord = StoredRecord & { folder: string };

type Where = Pick<TermsOptions, "only"> & { workspace?: string };

export function peekRecord(host: Host, folder: string): PeekedRecord {
  return { ...decodeManifest(host, readManifest(host, folder)), folder };
}

/** Whether `inspect` would find no difference. False where it could not look, as it will say. */
export async function applies(
  host: Host,
  record: PeekedRecord,
  where: Where,
  scanner: Scanner,
): Promise<boolean> {
  const { ending, scope, findings: { fingerprints } } = record;
  if (!ending) return false;
  if (!fingerprints) {
    const { observed } = await inspect(host, { ...where, record: record.folder }, scanner);
    return observed.finished_at !== undefined && observed.changes.length === 0;
  }
  try {
    const roots = locateAgain(host, record.roots, where.workspace);
    for (const section of settleTerms(host, record, where).judged) {
      if (fingerprints.changed_between.includes(section)) return false;
      if (section === "environment") {
        if (environmentSince(host, { ...record, ending }, roots).length > 0) return false;
        continue;
      }
      const scan = await scanner(roots[0], section === "files" ? scope : producedScope(scope));
      if (fingerprintOf(host, scan, roots, scope.portable) !== fingerprints[section]) return false;
    }
    return true;
  } catch (error) {
    if (error instanceof WaybillError) return false;
    throw error;
  }
}

const known = new WeakMap<Scan, Map<string, string>>();

function fingerprintOf(host: Host, scan: Scan, roots: Roots, portable: boolean): string {
  const ofScan = known.get(scan) ?? new Map<string, string>();
  const key = JSON.stringify(portable && [...new Set(roots)]);
  const digest = ofScan.get(key) ?? fingerprint(host, filesOf(scan, roots), portable);
  known.set(scan, ofScan.set(key, digest));
  return digest;
}
