// Skill reports for a terminal: the verdict, then what widened, each with its source line.

import { plural } from "../../core/limits.ts";
import { byStrength, type Capability, describe } from "../../skills/capability.ts";
import { changesOf } from "../../skills/drift/judge.ts";
import type {
  RecordedSkill,
  RecordedSkillFolder,
  SkillChange,
  SkillFailure,
  SkillFolderReport,
  SkillReport,
  SkillScan,
} from "../../skills/types.ts";
import { capped, columns, indent, paragraphs, printable, type Style } from "../text.ts";

const MAX_WIDENED = 50;
const MAX_MINOR = 10;
const MAX_SKILLS = 100;
const MAX_CAPABILITIES = 200;

export function renderSkillReport(result: SkillReport | SkillFolderReport, style: Style): string {
  const isFolder = "skills" in result;
  const reports = isFolder ? result.skills : [result], errors = isFolder ? result.errors ?? [] : [];
  const changes = reports.flatMap(changesOf), widened = changes.filter(widens).length;
  const subject = isFolder ? plural(reports.length, "skill") : printable(result.skillName);
  const tally = changes.length === 0
    ? "no capability gained or lost"
    : `${widened} widened, ${changes.length - widened} narrowed`;

  let verdict = `${style.good("PASS")}  ${subject}: ${tally}`, next = "";
  if (errors.length > 0) {
    verdict = `${incomplete(errors, style)}; ${subject}: ${tally}`;
    next = "Fix what could not be read, then check again.";
  } else if (result.exitCode === 1) {
    verdict = `${style.warn("DRIFT")}  ${subject}: ${tally}`;
    next = widened > 0
      ? "Review each line marked +, and undo any that the skill should not have gained."
      : "Nothing widened. If the losses are meant, --allow-narrowing passes them.";
  } else if (widened > 0) {
    verdict = `${style.warn("DRIFT")}  ${subject}: ${tally} (allowed by --allow-drift)`;
  } else if (changes.length > 0) verdict += " (allowed)";

  return paragraphs(
    [verdict],
    ...failureBlocks(errors, style),
    ...isFolder ? reportBlocks(reports, style) : [reportLines(result, style)],
    next ? [next] : [],
  );
}

function incomplete(errors: readonly SkillFailure[], style: Style): string {
  return `${style.bad("INCOMPLETE")}  ${errors.length} could not be read`;
}

function capabilityCount(count: number): string {
  return plural(count, "capability", "capabilities");
}

function widens({ direction }: SkillChange): boolean {
  return direction === "widened";
}

/** The skills with something to show, those that widened first. */
function reportBlocks(reports: readonly SkillReport[], style: Style): string[][] {
  const rank = (report: SkillReport): number => {
    const changes = changesOf(report);
    return changes.some(widens) ? 0 : changes.length > 0 ? 1 : report.notes.length > 0 ? 2 : 3;
  };
  const shown = [0, 1, 2].flatMap((wanted) => reports.filter((report) => rank(report) === wanted));
  return cappedBlocks(shown, (report) => [
    heading(report.skillName, report.skillPath, style),
    ...indent(reportLines(report, style)),
  ]);
}

function cappedBlocks<T>(items: readonly T[], render: (item: T) => string[]): string[][] {
  return capped(items, MAX_SKILLS, (item) => render(item).join("\n")).map((block) => [block]);
}

function heading(name: string, path: string, style: Style): string {
  return `${style.bold(printable(name))}  ${style.dim(printable(path))}`;
}

function reportLines(report: SkillReport, style: Style): string[] {
  const changes = changesOf(report).sort(byStrength);
  const drifted = report.results.filter(({ verdict }) => verdict === "DRIFT");
  const ids = capped(drifted, MAX_MINOR, ({ id }) => printable(id)).join(", ");
  const fixtures = `fixtures: ${report.summary.pass} pass, ${drifted.length} drift`;
  return [
    ...capped(changes.filter(widens), MAX_WIDENED, (change) => widenedText(change, style))
      .flatMap((text) => text.split("\n")),
    ...capped(changes.filter((c) => !widens(c)), MAX_MINOR, (c) => `- ${printable(c.message)}`),
    ...noteLines(report.notes, style),
    ...report.results.length > 1 ? [ids ? `${fixtures} (${ids})` : fixtures] : [],
  ];
}

function widenedText(change: SkillChange, style: Style): string {
  const { message, strength, evidence: [place], excerpt } = change;
  const how = strength && strength !== "grant" ? style.dim(`  [${strength}]`) : "";
  const title = `${style.warn("+")} ${style.bold(printable(message))}${how}`;
  if (!place) return title;
  const was = change.kind === "removed" && change.newScope === undefined ? "was at " : "";
  const where = style.dim(printable(`${was}${place.file}:${place.line}`));
  return `${title}\n    ${where}  ${printable(excerpt ?? "")}`.trimEnd();
}

function noteLines(notes: readonly string[], style: Style): string[] {
  return capped(notes, MAX_MINOR, (note) => style.dim(`note: ${printable(note)}`));
}

function failureBlocks(errors: readonly SkillFailure[], style: Style): string[][] {
  return cappedBlocks(errors, ({ error }) => [
    `${style.bad("!")} ${printable(error.message)}.`,
    `  ${printable(error.remedy)}.`,
  ]);
}

function countOf({ skills }: SkillScan): string {
  const total = skills.reduce((sum, { capabilities }) => sum + capabilities.length, 0);
  return `${plural(skills.length, "skill")}, ${capabilityCount(total)}`;
}

export function renderSkillScan(scan: SkillScan, style: Style): string {
  const { skills, errors = [] } = scan;
  return paragraphs(
    [errors.length > 0 ? `${incomplete(errors, style)}; ${countOf(scan)}` : countOf(scan)],
    ...failureBlocks(errors, style),
    ...cappedBlocks(skills, ({ name, path, capabilities, notes }) => [
      heading(name, path, style),
      ...indent([...capabilityLines(capabilities, style), ...noteLines(notes, style)]),
    ]),
    skills.length > MAX_SKILLS + 1 ? ["--json lists them all."] : [],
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
  const accepted = result.accepted && reportBlocks([result.accepted].flat(), style);
  return paragraphs(
    [`${style.good("RECORDED")}  ${subject}, in ${path}`],
    accepted ? [accepted.length > 0 ? "Accepting:" : "No change to accept."] : [],
    ...accepted ?? (isFolder ? [] : [indent(capabilityLines(capabilities, style))]),
    [`Commit ${path}, and run \`waybill skill check\` after each edit.`],
  );
}
