// The phrases that every format uses for an evidence record. They hold users' text unescaped.

import { formatCount } from "../../core/limits.ts";
import type { Declared } from "../../evidence/judge/report.ts";
import type { TestCounts } from "../../evidence/results/model.ts";

/** The declared result, which always stands beside a verdict. */
export function declaredResult({ outcome, exit_code }: Declared): string | undefined {
  if (outcome === undefined) return undefined;
  if (outcome === "unknown") return "exit code unknown";
  return outcome === "exited" ? `declared exit code ${exit_code}` : `declared outcome: ${outcome}`;
}

export function describeCounts({ total, failed, skipped }: TestCounts): string {
  return `${formatCount(total - skipped)} ran, ${formatCount(failed)} failed, ` +
    `${formatCount(skipped)} skipped`;
}

/** The first `most` names on one line, and a count of the rest. */
export function inOneLine(names: readonly string[], most: number): string {
  if (names.length <= most + 1) return names.join(", ");
  return `${names.slice(0, most).join(", ")} and ${formatCount(names.length - most)} more`;
}

/** A failure's message without its blank lines. */
export function messageLines(message: string | undefined): string[] {
  return message?.split(/\r?\n/).map((line) => line.trimEnd()).filter(Boolean) ?? [];
}
