// What a record notes of the other two planes, so that a late handoff cannot pass for a timely one.

import type { Host } from "../../core/host.ts";
import { showsRead } from "../observed/log/events.ts";
import { readLog } from "../observed/log/read.ts";
import { claimsUse } from "../reported/claims.ts";
import { readResponses } from "../reported/response.ts";
import type { Tree } from "../tree.ts";
import type { SuppliedInput } from "./inputs.ts";
import type { Handoff, HandoffNotes } from "./records.ts";
import { indexSupplies } from "./supplies.ts";

/** What had happened before a dispatch, by ref or by file. */
interface History {
  claimedKeys: Set<string>;
  claimedFiles: Set<string>;
  readFiles: Set<string>;
  /** How far the log and the responses had come. */
  marks: Pick<HandoffNotes, "log_lines" | "log_until" | "responses">;
}

export function readHistory(
  host: Host,
  directory: string,
  tree: Tree,
  isAutomatic: boolean,
): History {
  const responses = readResponses(host, directory, isAutomatic);
  const { events, lineCount } = readLog(host, directory);
  const keys = responses.flatMap(({ claims }) => claims).filter(claimsUse).map(({ key }) => key);
  const paths = new Set(events.filter(showsRead).flatMap(({ path }) => path ?? []));
  const until = events.reduce((time, { moment }) => Math.max(time, moment?.earliest ?? -1), -1);
  return {
    claimedKeys: new Set(keys),
    claimedFiles: new Set(keys.map((key) => tree.fileOf(key))),
    readFiles: new Set(Array.from(paths, (path) => tree.fileOf(path))),
    marks: {
      log_lines: lineCount,
      log_until: until < 0 ? null : new Date(until).toISOString(),
      responses: responses.map(({ digest }) => digest),
    },
  };
}

/** The inputs that no earlier handoff supplied, and that were used all the same. */
export function alreadyUsed(
  inputs: readonly SuppliedInput[],
  earlier: readonly Handoff[],
  history: History,
  tree: Tree,
): Pick<HandoffNotes, "already_claimed" | "already_read"> {
  const { byRef, byFile } = indexSupplies(earlier, (path) => tree.fileOf(path));
  const fresh = inputs.map(({ ref, path }) => ({ ref, file: tree.fileOf(path) }))
    .filter(({ file }) => !byFile.has(file));
  const claimed = fresh.filter(({ ref, file }) =>
    !byRef.has(ref) && (history.claimedKeys.has(ref) || history.claimedFiles.has(file))
  );
  const read = fresh.filter(({ ref, file }) =>
    history.readFiles.has(file) || (!tree.kindOf(ref) && history.readFiles.has(tree.fileOf(ref)))
  );
  return {
    already_claimed: claimed.map(({ ref }) => ref),
    already_read: read.map(({ ref }) => ref),
  };
}
