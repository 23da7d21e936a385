// An audit as text: the verdict, the three planes side by side, then the findings.

import { plural } from "../../core/limits.ts";
import {
  type AuditedInput,
  type HandoffFinding,
  type HandoffReport,
  uncheckedIn,
} from "../../handoff/audit/report.ts";
import { formatRanges } from "../../handoff/ranges.ts";
import { capped, columns, indent, paragraphs, printable, type Style } from "../text.ts";
import { agentName, MAX_RANGES, observedLines } from "./wording.ts";

const MAX_ROWS = 50, MAX_PER_CODE = 10, LONGEST_CLAIM = 60;

export function renderAudit(report: HandoffReport, style: Style): string {
  return paragraphs(
    [verdict(report, style), ...indent((report.reasons ?? []).map(printable)), ...caveat(report)],
    table(report),
    readers(report),
    ...groups(report.findings, style),
    report.inputs.length > 0 ? report.limits.map((limit) => style.dim(printable(limit))) : [],
    nextStep(report),
  );
}

function verdict(report: HandoffReport, style: Style): string {
  const { status, inputs, findings } = report;
  if (status === "incomplete") {
    return `${style.bad("Incomplete")}: the handoff could not be judged.`;
  }
  const gaps = findings.filter(({ severity }) => severity === "gap").length;
  const counts = `${gaps === 0 ? "no gap" : plural(gaps, "gap")} and ` +
    `${plural(findings.length - gaps, "notice")} for ${plural(inputs.length, "supplied input")}.`;
  if (status === "gaps") return `${style.warn("Gaps")}: ${counts}`;
  return `${
    uncheckedIn(report).length > 0 ? style.warn("Unchecked") : style.good("Clean")
  }: ${counts}`;
}

function caveat(report: HandoffReport): string[] {
  if (report.status === "incomplete") return [];
  const isPartial = report.telemetry_status === "partial";
  return [
    ...uncheckedIn(report).map((reason) => `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`),
    ...isPartial ? ["Telemetry is partial: what some calls showed was not checked."] : [],
  ];
}

/** Which agent was sent what. With only one, the table above has said what. */
function readers({ agents = [], inputs }: HandoffReport): string[] {
  const shares = Map.groupBy(
    inputs.flatMap(({ ref, observed_by = [] }) => observed_by.map((share) => ({ ref, ...share }))),
    ({ agent }) => agent,
  );
  const [sole] = agents;
  if (!sole) return [];
  if (agents.length === 1) return [`The worker is ${printable(agentName(sole))}.`];
  const workersFirst = agents.toSorted((a, b) => Number(b.counted) - Number(a.counted));
  return capped(workersFirst, MAX_PER_CODE, (agent) => {
    const read = capped(
      shares.get(agent.id) ?? [],
      MAX_PER_CODE,
      ({ ref, lines }) => `${ref} ${formatRanges(lines, MAX_RANGES)}`,
    );
    const label = agent.counted ? "Counted" : "Not counted";
    return printable(
      `${label}: ${agentName(agent)}, who was sent ${read.join("; ") || "no line of an input"}.`,
    );
  });
}

/** Where there are too many, the inputs that have a finding come first. */
function table({ inputs, findings }: HandoffReport): string[] {
  if (inputs.length === 0) return [];
  const flagged = new Set(findings.map(({ ref }) => ref));
  const shown = inputs.length <= MAX_ROWS ? inputs : [
    ...inputs.filter(({ ref }) => flagged.has(ref)),
    ...inputs.filter(({ ref }) => !flagged.has(ref)),
  ].slice(0, MAX_ROWS);
  const rows = shown.map((
    input,
  ) => [input.ref, supplied(input), observedLines(input), reported(input)]);
  const more = inputs.length - shown.length;
  return [
    ...columns([
      ["Input", "Supplied", "Observed", "Reported"],
      ...rows.map((row) => row.map(printable)),
    ]),
    ...more > 0 ? [`… and ${plural(more, "more input")}, which --json lists`] : [],
  ];
}

function supplied({ supplied: { sequence, lines, required } }: AuditedInput): string {
  return [
    `handoff ${sequence}`,
    lines !== null && plural(lines, "line"),
    required?.length && `must read ${formatRanges(required, MAX_RANGES)}`,
  ].filter(Boolean).join(", ");
}

function reported({ reported }: AuditedInput): string {
  if (!reported) return "no claim";
  const { mode, scope } = reported;
  const detail = mode === "partial" && typeof scope === "string" ? `: ${scope}` : "";
  const claim = typeof mode === "string" ? mode + detail : "no mode";
  return claim.length > LONGEST_CLAIM ? `${claim.slice(0, LONGEST_CLAIM)}…` : claim;
}

function groups(findings: readonly HandoffFinding[], style: Style): string[][] {
  return [...new Set(findings.map(({ code }) => code))].map((code) => {
    const group = findings.filter((finding) => finding.code === code);
    const title = group[0]?.severity === "gap"
      ? style.warn(`Gap: ${code}`)
      : style.bold(`Notice: ${code}`);
    const lines = capped(
      group,
      MAX_PER_CODE,
      ({ ref, message }) => printable(ref === undefined ? `${message}.` : `${ref}: ${message}.`),
    );
    return [title, ...indent(lines)];
  });
}

function nextStep({ status, telemetry_status: telemetry, provisional }: HandoffReport): string[] {
  if (status === "incomplete") {
    return ["Next: provide or restore what is named above, then audit again."];
  }
  if (status === "gaps") {
    return [
      "Next: do not rely on the response where it has a gap. Have that work done, or the claim corrected.",
    ];
  }
  return telemetry === "unknown" || provisional
    ? ["Next: import the worker's transcript with `waybill handoff observe`, then audit again."]
    : [];
}
