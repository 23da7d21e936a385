// A record's commits in the form from which `vcs import` clones the workspace again.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { plural } from "../../core/limits.ts";
import { dirname, isWithin, relative, resolve } from "../../core/paths.ts";
import { decodeRecord, readManifest } from "../record/read.ts";
import type { Checkout } from "./model.ts";

/** The content of a vcstool `.repos` file. */
export interface ReposFile {
  /** By the path at which each is to be cloned. `version` is a commit. */
  repositories: Record<string, { type: "git"; url: string; version: string }>;
  /** Where a clone will fall short of what was recorded. */
  notes: string[];
}

/** Reads the record alone, which may still be open. */
export function exportRepos(host: Host, options: { record: string }): ReposFile {
  const record = decodeRecord(host, readManifest(host, options.record));
  const { git: checkouts } = record.findings, [workspace] = record.roots;
  const refusal = (problem: string, remedy: string): WaybillError =>
    new WaybillError("unsupported", `The record ${quote(options.record)} ${problem}`, { remedy });
  if (!checkouts) throw refusal("holds no commits", "Export a record that was begun with --git");
  if (checkouts.length === 0) throw refusal("watches no git checkout", "Export a record that does");

  // No path may lead out of the folder that is imported into.
  const tops = checkouts.map(({ path }) => resolve(workspace, path));
  let base = workspace;
  while (base !== "/" && !tops.every((top) => isWithin(base, top))) base = dirname(base);

  const repositories = checkouts.map(({ path, commit, remote, reason }) => {
    if (commit === null) {
      const why = reason?.replace(/\.$/, "") ?? "That repository had no commit yet";
      throw refusal(`holds no commit for ${quote(path)}`, why);
    }
    const top = resolve(workspace, path);
    return [relative(base, top), { type: "git", url: remote ?? top, version: commit }] as const;
  });
  const moved = base === workspace
    ? []
    : [`The workspace is the folder ${quote(relative(base, workspace))}.`];
  return {
    repositories: Object.fromEntries(repositories),
    notes: [...moved, ...checkouts.flatMap(notesOn)],
  };
}

function notesOn({ path, state, modified_count: count, remote }: Checkout): string[] {
  return [
    state === "modified" && `had ${plural(count, "modified path")}, which its commit lacks`,
    state === "unknown" && "may have differed from its commit",
    remote === null && "had no remote, so its address is the folder where it lay",
  ].filter(Boolean).map((note) => `${quote(path)} ${note}.`);
}
