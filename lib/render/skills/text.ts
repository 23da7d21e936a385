// What `scan`, `record` and `approve` print on a terminal.

import { plural } from "../../core/limits.ts";
import { byStrength, type Capability, describe } from "../../skills/capability.ts";
import type {
  ApprovedSkill,
  RecordedSkill,
  RecordedSkillFolder,
  SkillScan,
} from "../../skills/types.ts";
import { capped, columns, indent, paragraphs, printable, type Style } from "../text.ts";
import { sectionsOf, subjectsOf, tallyOf } from "./outline.ts";
import {
  cappedBlocks,
  excludeLines,
  failureBlocks,
  gainLines,
  heading,
  incomplete,
  MAX_SKILLS,
  noteLines,
  reviewLines,
  sectionBlocks,
} from "./report_text.ts";

const MAX_CAPABILITIES = 200;

function capabilityCount(count: number): string {
  return plural(count, "capability", "capabilities");
}

function countOf(scan: SkillScan): string {
  const all = [...scan.config, ...scan.skills].flatMap(({ capabilities }) => capabilities);
  return `${subjectsOf(scan)}, ${capabilityCount(all.length)}`;
}

export function renderSkillScan(scan: SkillScan, style: Style): string {
  const { errors = [], exclude = [] } = scan, listings = [...scan.config, ...scan.skills];
  return paragraphs(
    [
      errors.length > 0 ? `${incomplete(errors, style)}; ${countOf(scan)}` : countOf(scan),
      ...excludeLines(exclude, style),
    ],
    ...failureBlocks(errors, style),
    ...cappedBlocks(listings, ({ name, path, capabilities, notes }) => [
      heading(name, path, style),
      ...indent([...capabilityLines(capabilities, style), ...noteLines(notes, style)]),
    ]),
    listings.length > MAX_SKILLS + 1 ? ["--json lists them all."] : [],
  );
}

function capabilityLines(capabilities: readonly Capability[], style: Style): string[] {
  if (capabilities.length === 0) return ["no capabilities found"];
  const rows = capabilities.toSorted(byStrength).map((entry) => {
    const { strength, scope, evidence: [place] } = entry;
    const name = describe(entry).replace(/(sha256:\w{12})\w+$/, "$1…") +
      (scope ? ` in ${scope}` : "");
    return [
      strength,
      printable(name),
      place ? style.dim(printable(`${place.file}:${place.line}`)) : "",
    ];
  });
  return capped(columns(rows), MAX_CAPABILITIES, (row) => row);
}

export function renderSkillRecord(
  result: RecordedSkill | RecordedSkillFolder,
  style: Style,
): string {
  const isFolder = "lockPath" in result;
  const path = printable(isFolder ? result.lockPath : result.baselinePath);
  if (isFolder && result.errors) {
    return paragraphs(
      [`${incomplete(result.errors, style)}, so ${path} was not written`],
      ...failureBlocks(result.errors, style),
      [`The rest could be read: ${countOf(result)}. \`waybill skill scan\` lists them.`],
    );
  }
  const capabilities = isFolder ? [] : result.baseline.deep.capabilities;
  const subject = isFolder
    ? countOf(result)
    : `${printable(result.baseline.skillName)}, ${capabilityCount(capabilities.length)}`;
  const { acceptedConfig = [], exclude = [] } = isFolder ? result : {};
  const accepted = result.accepted &&
    sectionBlocks(sectionsOf([result.accepted].flat(), acceptedConfig), style);
  return paragraphs(
    [`${style.good("RECORDED")}  ${subject}, in ${path}`, ...excludeLines(exclude, style)],
    accepted ? [accepted.length > 0 ? "Accepting:" : "No change to accept."] : [],
    ...accepted ?? (isFolder ? [] : [indent(capabilityLines(capabilities, style))]),
    [`Commit ${path}, and run \`waybill skill check\` after each edit.`],
  );
}

export function renderSkillApproval(result: ApprovedSkill, style: Style): string {
  const { name, approved, reviewed, remaining } = result, path = printable(result.lockPath);
  const counts = [
    approved.length > 0 && plural(approved.length, "gain"),
    reviewed.length > 0 && `${plural(reviewed.length, "line")} to read`,
  ].filter(Boolean);
  const rest = remaining.verdict === "pass"
    ? "Nothing else is left."
    : `Still standing: ${tallyOf(remaining)}. \`waybill skill check\` shows it.`;
  return paragraphs(
    [`${style.good("APPROVED")}  ${printable(name)}: ${counts.join(" and ")}, in ${path}`],
    [...gainLines(approved, style), ...reviewLines(reviewed, style)],
    [`Commit ${path} with the change. ${rest}`],
  );
}
