// An evidence record: what differs, then the claims beside what was seen.

import { plural } from "../../core/limits.ts";
import type { EnvironmentChange } from "../../evidence/judge/compare.ts";
import type { PackageReport } from "../../evidence/judge/packages.ts";
import type { Observed } from "../../evidence/judge/report.ts";
import { describeDoubts, type TestSummary } from "../../evidence/results/summary.ts";
import type { EvidenceItem } from "../../verify/report.ts";
import { type Child, code, facts, list, part, tag } from "../html/markup.ts";
import { describeDate } from "../time.ts";
import { byKind, environmentGroups, fileGroups } from "./changes.ts";
import { countedPackages, packagesWithoutResults, placeFacts } from "./coverage.ts";
import { changeTrees } from "./tree.ts";
import { describeCounts, messageLines } from "./words.ts";

export function evidenceCard({ report }: EvidenceItem): Child {
  const { declared, observed } = report;
  const reasons = [...observed.reasons, ..."tests_reasons" in report ? report.tests_reasons : []];
  const place = Object.entries(placeFacts(observed))
    .map(([label, text]) => [label.charAt(0).toUpperCase() + label.slice(1), code(text)]);
  const result = declared.outcome === "exited"
    ? `exit code ${declared.exit_code}`
    : declared.outcome;
  return [
    list("ul.alerts", reasons, (reason) => reason),
    part("Packages", packages(observed)),
    fileGroups(observed.details).map(({ title, changes }) =>
      part(title, changeTrees(byKind(changes)))
    ),
    environmentGroups(observed.details)
      .map(({ title, changes }) => part(title, list("ul.plain", changes, variable))),
    observed.tests && part("Test results", tests(observed.tests, packagesWithoutResults(observed))),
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
          ...Object.fromEntries(place),
          Finished: observed.finished_at && describeDate(observed.finished_at),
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

/** Where no file changed, the verdict says all that there is to say of each package. */
function packages({ packages = [], details }: Observed): Child {
  if (!details.some(({ section }) => section === "files")) return undefined;
  const judged = packages.filter(({ changes }) => changes !== null)
    .sort((a, b) => Number(b.changes) - Number(a.changes));
  const line = ({ name, changes, note }: PackageReport): Child => [
    code(name),
    " ",
    changes ? tag("span.chip.content", plural(changes, "change")) : tag("span.muted", note),
  ];
  return list("ul.plain", judged, line);
}

function tests(summary: TestSummary, withoutResults: readonly string[]): Child {
  const counted = countedPackages(summary);
  const packages = [
    ...counted.map(([name, counts]) => [name, describeCounts(counts)]),
    ...summary.stale_packages.map((name) => [name, "only stale results"]),
    ...withoutResults.map((name) => [name, "no results"]),
  ];
  const marked = (name: string, label: string, texts: readonly string[]): Child =>
    list("ul.plain", texts, (text) => [tag(name, label), " ", code(text)]);
  const failure = ([at, name]: [number, string]): Child => [
    tag("span.chip.removed", "failed"),
    " ",
    code(name),
    messageLines(summary.messages[at]).map((line) => tag("div.said", code(line))),
  ];
  const { unreadable, unsettled } = describeDoubts(summary);
  return [
    summary.total === 0 && tag("p", "No result of the run holds a test."),
    list("ul.plain", [...summary.failures.entries()], failure),
    marked("span.chip.removed", "unreadable", unreadable),
    marked("span.chip.removed", "unsettled", unsettled),
    list("ul.plain", packages, ([name, result]) => [code(name), " ", tag("span.muted", result)]),
    marked("span.chip", "skipped", summary.skips),
    marked("span.chip", "stale", summary.stale),
  ];
}
