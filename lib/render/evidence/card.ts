// An evidence record: what differs, then the claims beside what was seen.

import { plural } from "../../core/limits.ts";
import type { EnvironmentChange } from "../../evidence/judge/compare.ts";
import { describeUnreadable, type TestSummary } from "../../evidence/results/summary.ts";
import type { EvidenceItem } from "../../verify/report.ts";
import { byPhaseAndKind, PHASE_TITLES } from "./changes.ts";
import { describeCounts } from "./text.ts";
import { type Child, code, facts, list, part, tag } from "../html/markup.ts";
import { changeTrees } from "./tree.ts";

export function evidenceCard({ report }: EvidenceItem): Child {
  const { declared, observed } = report, phases = byPhaseAndKind(observed.details);
  const reasons = [...observed.reasons, ..."tests_reasons" in report ? report.tests_reasons : []];
  const result = declared.outcome === "exited"
    ? `exit code ${declared.exit_code}`
    : declared.outcome;
  const hashed = observed.files_hashed;
  return [
    list("ul.alerts", reasons, (reason) => reason),
    phases.map(({ phase, files }) =>
      part(`Files changed ${PHASE_TITLES[phase]}`, changeTrees(files))
    ),
    phases.map(({ phase, environment }) =>
      part(`Environment ${PHASE_TITLES[phase]}`, list("ul.plain", environment, variable))
    ),
    observed.tests && part("Test results", tests(observed.tests)),
    part(
      "Notes",
      list("ul.plain", observed.notes, (note) => [tag("span.chip", note.code), " ", note.message]),
    ),
    tag(
      "div.planes",
      tag(
        "section.declared",
        tag("h3", "Declared ", tag("small", "by the caller, unchecked")),
        facts({
          Command: code(declared.command),
          Scope: declared.scope,
          Result: result && tag(declared.exit_code === 0 ? "span" : "strong.bad", result),
        }),
      ),
      tag(
        "section.observed",
        tag("h3", "Observed ", tag("small", "by waybill")),
        facts({
          Workspace: code(observed.workspace),
          Watched: [
            code(observed.watch.join(", ")),
            hashed !== undefined && ` (${plural(hashed, "file")})`,
          ],
          Excluded: code(observed.exclude.join(" ")),
          Finished: observed.finished_at?.replace(/T(\d\d:\d\d)[\d:.]*(\+00:00|Z)$/, " $1 UTC"),
          Log: observed.log_tail && "only its end is stored",
          Digest: code(report.record_digest),
        }),
      ),
    ),
  ];
}

function variable({ name, before, after, came = [], went = [] }: EnvironmentChange): Child {
  const isList = came.length + went.length > 0;
  const line = (sign: "+" | "−", value: string | null): Child =>
    tag(
      sign === "+" ? "div.plus" : "div.minus",
      `${sign} `,
      value ? code(value) : tag("em", value === null ? "unset" : "empty"),
    );
  return [
    tag("strong", code(name)),
    (isList ? went : [before]).map((value) => line("−", value)),
    (isList ? came : [after]).map((value) => line("+", value)),
  ];
}

function tests(summary: TestSummary): Child {
  const packages = Object.entries(summary.packages).sort(([, a], [, b]) => b.failed - a.failed);
  const marked = (name: string, label: string, texts: readonly string[]): Child =>
    list("ul.plain", texts, (text) => [tag(name, label), " ", code(text)]);
  return [
    packages.length === 0 && tag("p", "No result file was written during the run."),
    marked("span.chip.removed", "failed", summary.failures),
    marked(
      "span.chip.removed",
      "unreadable",
      describeUnreadable(summary),
    ),
    list(
      "ul.plain",
      packages,
      ([name, counts]) => [code(name), " ", tag("span.muted", describeCounts(counts))],
    ),
    marked("span.chip", "stale", summary.stale),
  ];
}
