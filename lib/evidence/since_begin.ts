import type { Host } from "../core/host.ts";
import { compare, type FileChange } from "./judge/compare.ts";
import { decodeRecord, readManifest } from "./record/read.ts";
import { filesOf } from "./snapshot/capture.ts";
import type { Scanner } from "./snapshot/scan.ts";
import { locateAgain } from "./snapshot/workspace.ts";

/**
 * The watched files that differ from a record's first snapshot. The record may still be open.
 *
 * @throws If the record is damaged, or the scan is refused.
 */
export async function changedSinceBegin(
  host: Host,
  options: { record: string; workspace?: string },
  scanner: Scanner,
): Promise<FileChange[]> {
  const { before, scope, roots: recorded } = decodeRecord(host, readManifest(host, options.record));
  const roots = locateAgain(host, recorded, options.workspace);
  const now = filesOf(await scanner(roots[0], scope), roots);
  return compare("between-snapshots", before, now, scope.portable).files;
}
