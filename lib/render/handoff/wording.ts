// Phrases that the text and the page of an audit share.

import type { AuditedInput } from "../../handoff/audit/report.ts";
import { formatRanges } from "../../handoff/ranges.ts";

export const MAX_RANGES = 4;

export function observedLines({ observed }: AuditedInput): string {
  if (!observed) return "unknown";
  if (observed.lines.length === 0) return observed.uncertain ? "extent unknown" : "no lines";
  const more = observed.uncertain ? ", perhaps more" : "";
  return `lines ${formatRanges(observed.lines, MAX_RANGES)}${more}`;
}

export function agentName({ id, subagent }: { id: string; subagent: boolean }): string {
  return subagent ? `subagent ${id}` : `the main agent of session ${id}`;
}
