// A skill or a unit of configuration, first as it was read and then as it was scanned.

import type { Capability } from "../capability.ts";
import type { BasicEntry, DeepSurface, SkillFailure, SkillFinding } from "../types.ts";

/** What reading gives. Each `file` is relative to the folder of the skill or unit. */
export interface Contents {
  /** It does not depend on where the folder lies. */
  name: string;
  /** Every text that was read, by file. */
  texts: ReadonlyMap<string, string>;
  /** The SHA-256 of every file that was only hashed. */
  digests: ReadonlyMap<string, string>;
  findings: SkillFinding[];
  /** The files of a unit that could not be read. With any, its surface is incomplete. */
  failures: SkillFailure[];
}

/** Two with equal `texts` and `digests` scan alike, so a comparison may skip them. */
export interface Gathered extends Contents {
  scan(): Skill;
}

/** A skill, or a unit of configuration, which has no basic surface. */
export interface Skill extends Contents {
  basic: BasicEntry[];
  /** The basic surface with true line numbers and source lines, as a report shows it. */
  locatedBasic: Capability[];
  deep: DeepSurface;
}
