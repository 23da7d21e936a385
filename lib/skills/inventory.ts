// `scan`: what a skill, a folder or an archive can do now.

import type { Host } from "../core/host.ts";
import { omitUndefined } from "../core/json.ts";
import { join, normalize } from "../core/paths.ts";
import { findProjectFile } from "../core/project_file.ts";
import type { Capability } from "./capability.ts";
import { compareWithLock } from "./check.ts";
import type { FolderComparison } from "./drift/folder.ts";
import { allOf, type ExcludeOption, readPolicy } from "./project_policy.ts";
import { openIfArchive } from "./trees.ts";
import type { Source } from "./sources/bundle.ts";
import { isFolder, listFolder, loadSkill } from "./sources/load.ts";
import type { SubjectKind } from "./store/lock.ts";
import type { SkillFinding, SkillListing, SkillScan } from "./types.ts";
import { sentenceOf } from "./verdict.ts";

export interface ScanSkillOptions extends ExcludeOption {
  /** A skill's file, a folder of skills, or a `.zip` or `.tar.gz` of one. */
  path: string;
}

/** Lists the capabilities of a file, or of all that is in a folder or an archive. Writes nothing. */
export async function scanSkillOrArchive(
  host: Host,
  options: ScanSkillOptions,
): Promise<SkillScan> {
  return scanSkill(host, options, await openIfArchive(host, normalize(options.path)));
}

export function scanSkill(host: Host, options: ScanSkillOptions, source: Source = host): SkillScan {
  const path = normalize(options.path);
  if (!isFolder(source, path)) {
    const { name, deep, findings } = loadSkill(source, path);
    return { skills: [listingOf(name, path, deep.capabilities, findings)], config: [] };
  }
  // The folder may be a stranger's, so a waybill.json of its own hides nothing.
  const policy = readPolicy(host, findProjectFile(host, host.cwd()), path);
  const exclude = allOf(policy.exclude, options.exclude);
  const listing = listFolder(source, path, { exclude });
  return listComparison(compareWithLock(host, undefined, listing), exclude);
}

/** Lists the newer side of a comparison. */
export function listComparison(
  { root, subjects, errors }: FolderComparison,
  exclude: readonly string[],
): SkillScan {
  const listAll = (wanted: SubjectKind): SkillListing[] =>
    subjects.flatMap(({ kind, name, path, snapshot, remarks }) =>
      kind === wanted && snapshot
        ? listingOf(name, join(root, path), snapshot.capabilities, remarks)
        : []
    );
  return omitUndefined({
    skills: listAll("skill"),
    config: listAll("unit"),
    errors: errors.length > 0 ? errors : undefined,
    exclude: exclude.length > 0 ? [...exclude] : undefined,
  });
}

function listingOf(
  name: string,
  path: string,
  entries: readonly Capability[],
  findings: readonly SkillFinding[],
): SkillListing {
  const capabilities = entries.map(({ since: _, ...entry }) => entry);
  return { name, path, capabilities, notes: findings.map(sentenceOf) };
}
