// A skill report as every format shows it: skill by skill, the gravest first.

import { formatCount, plural } from "../../core/limits.ts";
import { dirname, resolve } from "../../core/paths.ts";
import { isScratch, SEVERITIES } from "../../skills/capability.ts";
import type { ReviewItem } from "../../skills/review_codes.ts";
import {
  type Approval,
  type SkillChange,
  type SkillFailure,
  type SkillFolderReport,
  type SkillReport,
  VERDICTS,
} from "../../skills/types.ts";
import { changesOf, widens } from "../../skills/verdict.ts";

/** One skill or unit. */
export interface Section {
  report: SkillReport;
  /** The gravest first. One of them may stand for all the writes of scratch files. */
  gains: SkillChange[];
  losses: SkillChange[];
  notes: SkillReport["findings"];
  /** That it is new, gone or moved. */
  remark?: string;
  /** The path of one of its files, as a user would type it. */
  pathOf(file: string): string;
}

export interface Outline {
  /** Those with something to show, the gravest first. */
  sections: Section[];
  errors: readonly SkillFailure[];
  /** The lines to read that belong to no skill or unit. */
  review: readonly ReviewItem[];
  exclude: readonly string[];
}

const PLACE_CODES = new Set(["skill-new", "skill-gone", "skill-moved"]);
/** Notes that only repeat a line to read. */
const REPEATING_CODES = new Set(["script-added", "script-changed", "only-named", "now-shown"]);
const MAX_SCRATCH_NAMES = 3;

export function outlineOf(result: SkillReport | SkillFolderReport): Outline {
  if (!("skills" in result)) {
    return { sections: sectionsOf([result], []), errors: [], review: [], exclude: [] };
  }
  const { skills, config, errors = [], review, exclude = [] } = result;
  return { sections: sectionsOf(skills, config), errors, review, exclude };
}

export function sectionsOf(
  skills: readonly SkillReport[],
  units: readonly SkillReport[],
): Section[] {
  const gravest = ({ gains, report }: Section): number =>
    SEVERITIES.indexOf((gains[0] ?? report.review[0])?.severity ?? "low");
  const weight = ({ report, gains, losses }: Section): number =>
    4 * VERDICTS.indexOf(report.verdict) + (gains.length > 0 ? 2 : losses.length > 0 ? 1 : 0);
  return [
    ...units.map((report) => sectionOf(report, report.skillPath)),
    ...skills.map((report) => sectionOf(report, dirname(report.skillPath))),
  ].filter((section) => hasNews(section) || section.notes.length > 0)
    .sort((a, b) => weight(b) - weight(a) || gravest(a) - gravest(b));
}

/** Whether there is more to it than notes. */
export function hasNews({ gains, losses, report, remark }: Section): boolean {
  return gains.length + losses.length + report.review.length > 0 || remark !== undefined;
}

function sectionOf(report: SkillReport, folder: string): Section {
  const changes = changesOf(report), toRead = new Set(report.review.map(({ file }) => file));
  return {
    report,
    gains: foldScratch(changes.filter(widens)),
    losses: changes.filter((change) => !widens(change)),
    notes: report.findings.filter(({ code, place }) =>
      !PLACE_CODES.has(code) && !(REPEATING_CODES.has(code) && toRead.has(place?.file ?? ""))
    ),
    remark: report.findings.find(({ code }) => PLACE_CODES.has(code))?.message,
    pathOf: (file) => resolve(folder, file),
  };
}

function foldScratch(gains: readonly SkillChange[]): SkillChange[] {
  const isFolded = (gain: SkillChange): boolean => gain.code === "fs.write" && isScratch(gain);
  const scratch = gains.filter(isFolded), [first] = scratch;
  if (!first || scratch.length === 1) return [...gains];
  const names = scratch.slice(0, MAX_SCRATCH_NAMES).map(({ detail }) => detail).join(", ");
  const message = `writes ${formatCount(scratch.length)} scratch files, such as ${names}`;
  const approval = scratch.every((gain) => gain.approval) ? first.approval : undefined;
  return [...gains.filter((gain) => !isFolded(gain)), { ...first, message, approval }];
}

export function sourceLineOf({ evidence: [place] }: SkillChange): string | undefined {
  return place && `${place.file}:${place.line}`;
}

/** Keeps the order of each group's first. A gain for which there is no key stands alone. */
export function grouped(
  gains: readonly SkillChange[],
  keyOf: (gain: SkillChange) => string | undefined,
): SkillChange[][] {
  const groups = new Map<unknown, SkillChange[]>();
  for (const gain of gains) {
    const key = keyOf(gain) ?? gain, group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(gain);
  }
  return [...groups.values()];
}

/** What was judged, as in "12 skills, 2 units". */
export function subjectsOf({ skills, config }: { skills: unknown[]; config: unknown[] }): string {
  const units = config.length > 0 ? [plural(config.length, "unit")] : [];
  return [...skills.length > 0 || !units[0] ? [plural(skills.length, "skill")] : [], ...units].join(
    ", ",
  );
}

/** What was found, as in "2 widened, 0 narrowed, 1 line to read". */
export function tallyOf(result: SkillReport | SkillFolderReport): string {
  const reports = "skills" in result ? [...result.config, ...result.skills] : [result];
  const changes = reports.flatMap(changesOf), widened = changes.filter(widens).length;
  const toRead =
    [...reports, ..."skills" in result ? [result] : []].flatMap((r) => r.review).length;
  const counted = `${formatCount(widened)} widened, ${
    formatCount(changes.length - widened)
  } narrowed`;
  if (toRead === 0) return changes.length > 0 ? counted : "no capability gained or lost";
  return `${changes.length > 0 ? counted : "no gain named"}, ${plural(toRead, "line")} to read`;
}

/** Who approved, and for how long. The reason follows it. */
export function approvedBy({ by, until }: Approval): string {
  return `approved${by ? ` by ${by}` : ""}${until ? ` until ${until}` : ""}`;
}

/** Whether a change's evidence is where something was, and no longer is. */
export function isPast({ kind, newScope }: SkillChange): boolean {
  return kind === "removed" && newScope === undefined;
}
