// An audit as a headline and a flat list of findings.

import { plural } from "../../core/limits.ts";
import { uncheckedIn } from "../../handoff/audit/report.ts";
import type { HandoffItem } from "../../verify/report.ts";
import { incomplete, type Parts, type Row } from "../row.ts";

export function handoffParts({ report }: HandoffItem): Parts {
  const gaps = report.findings.filter(({ severity }) => severity === "gap").length;
  return [
    plural(report.inputs.length, "supplied input"),
    report.status === "incomplete"
      ? "could not be judged"
      : gaps > 0
      ? plural(gaps, "gap")
      : "no gap",
    report.telemetry_status === "partial" ? "telemetry is partial" : undefined,
    ...uncheckedIn(report),
  ];
}

export function handoffRows({ report }: HandoffItem): Row[] {
  return [
    ...(report.reasons ?? []).map((reason) => incomplete(reason)),
    ...report.findings.map(({ code, severity, ref, message }): Row => ({
      rule: code,
      level: severity === "gap" ? "error" : "note",
      subject: ref,
      message: `${message} (${code})`,
    })),
  ];
}
