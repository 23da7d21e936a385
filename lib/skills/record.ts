// `scan` and `record`: what skills can do now.

import type { Host } from "../core/host.ts";
import { formatJson } from "../core/json.ts";
import { join, normalize, resolve } from "../core/paths.ts";
import { compareWith } from "./check.ts";
import { readFixtures, WHOLE_SURFACE } from "./evolveguard/fixtures.ts";
import { judge, sentenceOf } from "./drift/judge.ts";
import { judgeFolder } from "./drift/judge_folder.ts";
import {
  failuresIn,
  type Folder,
  isFolder,
  loadFolder,
  loadSkill,
  requireSome,
  type Skill,
} from "./sources/load.ts";
import { defaultBaseline, writeOutput } from "./store/output.ts";
import { formatLock, readBaseline, readLock, toBaseline } from "./store/stored.ts";
import type { Fixture, RecordedSkill, RecordedSkillFolder, SkillScan } from "./types.ts";

export interface RecordSkillOptions {
  /** A skill's file, or a folder of skills. */
  path: string;
  /** A JSON file of fixtures. Without it, one fixture covers everything. */
  fixtures?: string;
  /** Defaults to `.evolveguard-baseline.json` beside a file, or `waybill.lock` in a folder. */
  baseline?: string;
}

/** Lists the capabilities of a file, or of all that is below a folder. Writes nothing. */
export function scanSkill(host: Host, options: { path: string }): SkillScan {
  const path = normalize(options.path);
  if (!isFolder(host, path)) return { skills: [listing(loadSkill(host, path), path)] };
  return listFolder(requireSome(loadFolder(host, path)));
}

function listing({ name, deep, findings }: Skill, path: string): SkillScan["skills"][number] {
  return { name, path, capabilities: deep.capabilities, notes: findings.map(sentenceOf) };
}

function listFolder(folder: Folder): SkillScan {
  const skills = folder.skills.map((skill) => listing(skill, join(folder.root, skill.path)));
  return folder.failures.length > 0 ? { skills, errors: failuresIn(folder) } : { skills };
}

/**
 * Writes a file's baseline or a folder's lock. What is there already must be readable, so that
 * what is being accepted can be said, and so that no other file is overwritten.
 */
export function recordSkill(
  host: Host,
  options: RecordSkillOptions,
): RecordedSkill | RecordedSkillFolder {
  const path = normalize(options.path), folder = isFolder(host, path);
  const fixtures = options.fixtures ? readFixtures(host, options.fixtures) : WHOLE_SURFACE;
  const destination = options.baseline ?? defaultBaseline(path, folder);
  return (folder ? recordFolder : recordFile)(host, path, destination, fixtures);
}

/** An empty file, as `mktemp` leaves, holds nothing to lose. */
function holdsSomething(host: Host, path: string): boolean {
  return (host.stat(path)?.size ?? 0) > 0;
}

function recordFile(
  host: Host,
  path: string,
  baselinePath: string,
  fixtures: readonly Fixture[],
): RecordedSkill {
  const skill = loadSkill(host, path), skillPath = resolve(host.cwd(), path), now = host.now();
  const previous = holdsSomething(host, baselinePath) && readBaseline(host, baselinePath);
  const accepted = previous && judge(compareWith(previous, skill, skillPath), {}, now);
  const baseline = toBaseline(skill, skillPath, fixtures, now);
  writeOutput(host, baselinePath, formatJson(baseline), [path]);
  return { baseline, baselinePath, ...accepted ? { accepted } : {} };
}

function recordFolder(
  host: Host,
  root: string,
  lockPath: string,
  fixtures: readonly Fixture[],
): RecordedSkillFolder {
  const folder = requireSome(loadFolder(host, root));
  const result = { ...listFolder(folder), lockPath };
  if (result.errors) return result;
  const previous = holdsSomething(host, lockPath) && readLock(host, lockPath);
  const accepted = previous && judgeFolder(previous, folder, {}, host.now()).skills;
  writeOutput(host, lockPath, formatLock({ fixtures, skills: folder.skills }), []);
  return accepted ? { ...result, accepted } : result;
}
