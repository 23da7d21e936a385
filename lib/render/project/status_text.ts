// The screen of `status`: the verdict, each run, what else does not hold, and the next command.

import { nearest } from "../../evidence/colcon/model.ts";
import type { Observed } from "../../evidence/judge/report.ts";
import type { RunStatus } from "../../project/judge_run.ts";
import type { StatusReport } from "../../project/status.ts";
import { needsReader, type VerifyItem } from "../../verify/report.ts";
import { byInterest, describeCheckout } from "../checkouts.ts";
import { environmentGroups, fileGroups, PHASE_TITLES } from "../evidence/changes.ts";
import { fileLines, variableLines } from "../evidence/changes_text.ts";
import { packageFacts, placeFacts } from "../evidence/coverage.ts";
import { declaredResult, describeCounts } from "../evidence/words.ts";
import { headline, HOLDS_CAVEAT, overview } from "../summary.ts";
import { capped, columns, indent, paragraphs, printable, shorten, type Style } from "../text.ts";
import type { Verdict } from "../verdict.ts";
import { findingLines, paintStatus } from "../verify_text.ts";
import { briefTestLines } from "./tests_text.ts";
import { describeRecord, runNotes } from "./run.ts";
import { asVerdict } from "./status.ts";

const MAX_CHECKOUTS = 5, MAX_FINDINGS = 6, MAX_ITEMS = 10, MAX_REASONS = 20;
const MAX_COMMAND_LENGTH = 120;
const LABEL_WIDTH = 9;

/** Escaped lines under a label. */
type Fact = [label: string, lines: string[]];

export function statusText(report: StatusReport, style: Style): string {
  const verdict = asVerdict(report), said = new Map<string, string>();
  const runs = Object.entries(report.runs).map(([name, run]) => [
    `${paintStatus(run.status, style)}  run ${style.bold(name)}: ${printable(run.summary)}`,
    ...indent(factLines(withoutRepeats(factsOf(run, report.judged_at), name, said), style)),
  ]);
  return paragraphs(
    [
      `${paintStatus(report.status, style)}: ${overview(verdict)}`,
      ...indent(capped(verdict.reasons, MAX_REASONS, printable)),
    ],
    ...runs,
    itemLines("skills", report.skills, verdict, style),
    itemLines("delegation", report.delegations, verdict, style),
    capped(verdict.notes ?? [], MAX_REASONS, (note) => style.dim(printable(note))),
    nextLines(report, style),
  );
}

function factsOf(run: RunStatus, now: string): Fact[] {
  const notes: Fact = ["note", runNotes(run).map(printable)];
  if (!run.report) return [notes];
  const { declared, observed } = run.report;
  const command = declared.command && shorten(declared.command, MAX_COMMAND_LENGTH);
  const claims = [command, declaredResult(declared)].filter(Boolean).join(", ");
  // The summary has said what the tests show, whatever the exit code.
  const hints = observed.notes.filter(({ code }) => code !== "exit-code-contradicts-tests")
    .map(({ message }) => message).filter((text) => !run.reasons.includes(text));
  return [
    ["doubt", capped(run.reasons, MAX_REASONS, printable)],
    ["record", [printable([describeRecord(run, now), claims].filter(Boolean).join(": "))]],
    ["commits", commitLines(observed)],
    ["tests", resultLines(run, observed)],
    ["changed", changeLines(observed)],
    ["judged", judgedLines(observed)],
    ["note", [...hints.map(printable), ...notes[1]]],
  ];
}

/** A checkout's state is that at `begin`, so one that was clean then must not look clean now. */
function commitLines({ git = [], details }: Observed): string[] {
  const byPath = new Map(git.map((one) => [one.path, one]));
  const changed = new Set(
    details.filter(({ section }) => section === "files").map(({ name }) => nearest(byPath, name)),
  );
  const sorted = byInterest(git).sort((a, b) => Number(changed.has(b)) - Number(changed.has(a)));
  const rows = sorted.map((one) => {
    const isEdited = changed.has(one) && one.commit_now === one.commit;
    return [one.path, describeCheckout(one) + (isEdited ? "; edited since" : "")].map(printable);
  });
  return capped(columns(rows), MAX_CHECKOUTS, String);
}

/** The results of files that have moved on are history, so their counts are enough. */
function resultLines({ report }: RunStatus, observed: Observed): string[] {
  if (!observed.tests) return [];
  return report?.record_status === "changed"
    ? [describeCounts(observed.tests)]
    : briefTestLines(observed);
}

function changeLines(observed: Observed): string[] {
  const linesOf = (wanted: "files" | "produced"): string[] =>
    fileGroups(observed.details).filter(({ section }) => section === wanted)
      .flatMap(({ phase, changes }) => {
        const heading = [
          wanted === "produced" && "outputs",
          phase !== "since-finish" && PHASE_TITLES[phase],
        ].filter(Boolean).join(", ");
        return heading ? [heading, ...indent(fileLines(changes))] : fileLines(changes);
      });
  const untouched = packageFacts(observed)["other packages"];
  const variables = environmentGroups(observed.details).flatMap(({ changes }) => changes);
  return [
    ...linesOf("files"),
    ...untouched ? [printable(untouched)] : [],
    ...linesOf("produced"),
    ...variables.flatMap(variableLines),
  ];
}

function judgedLines(observed: Observed): string[] {
  const { watched, "not judged": leftAside } = placeFacts(observed);
  if (observed.judged.length === 0) return [];
  return [printable([watched, leftAside && `not judged: ${leftAside}`].filter(Boolean).join("; "))];
}

/** A test run and its build mostly have these facts in common. */
const SHARED: readonly string[] = ["commits", "changed", "judged"];

/** @param said The run that first showed each fact. It grows. */
function withoutRepeats(facts: readonly Fact[], name: string, said: Map<string, string>): Fact[] {
  return facts.map(([label, lines]) => {
    const key = [label, ...lines].join("\n"), first = said.get(key);
    if (first === undefined) said.set(key, name);
    const isRepeat = first !== undefined && lines.length > 0 && SHARED.includes(label);
    return [label, isRepeat ? [`as for ${first}`] : lines];
  });
}

function factLines(facts: readonly Fact[], style: Style): string[] {
  return facts.flatMap(([label, lines]) =>
    lines.map((line, at) => style.dim((at === 0 ? label : "").padEnd(LABEL_WIDTH)) + line)
  );
}

/** What holds gets one line, and comes last, so that no cap hides the rest. */
function itemLines(
  noun: string,
  items: readonly VerifyItem[],
  { directory }: Verdict,
  style: Style,
): string[] {
  const block = (item: VerifyItem): string =>
    [
      `${paintStatus(item.status, style)}  ${noun} ${style.bold(printable(item.path))}: ` +
      printable(headline(item)),
      ...isSettled(item) ? [] : indent(findingLines(item, directory, MAX_FINDINGS, style)),
    ].join("\n");
  return capped(
    items.toSorted((a, b) => Number(isSettled(a)) - Number(isSettled(b))),
    MAX_ITEMS,
    block,
  );
}

function isSettled(item: VerifyItem): boolean {
  return item.status === "holds" && !(item.kind === "skill" && needsReader(item));
}

function nextLines({ status, next, runs }: StatusReport, style: Style): string[] {
  if (next === null && status === "holds") return [style.dim(HOLDS_CAVEAT)];
  if (next === null) return ["Next: settle the problems above, and ask again."];
  const due = Object.values(runs).find((run) => run.next !== null);
  const hasFailed = due?.status === "differs" && due.report?.record_status === "consistent" &&
    (due.report.declared.exit_code || due.report.observed.tests?.failed);
  const lead = hasFailed && next.includes("evidence begin")
    ? "Next: mend what failed, and ask again. To repeat the run as it is:"
    : "Next:";
  return [lead, `  ${style.bold(printable(next))}`];
}
