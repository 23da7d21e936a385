// Whether a named run holds for the files as they are.

import { attempt, explain, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { plural } from "../core/limits.ts";
import { basename } from "../core/paths.ts";
import { PROJECT_FILE } from "../core/project_file.ts";
import { inspect } from "../evidence/inspect.ts";
import type { Note } from "../evidence/judge/notes.ts";
import type { EvidenceReport } from "../evidence/judge/report.ts";
import { createScanner, type Scanner } from "../evidence/snapshot/scan.ts";
import { judgeTests, type TestsReport } from "../evidence/tests.ts";
import type { VerifyStatus } from "../verify/report.ts";
import { buildInPlace, chooseRecord, isNarrowed } from "./choose.ts";
import { findStandingFailures } from "./failures.ts";
import { type Terms, termsOf } from "./flags.ts";
import { notesOn } from "./notes.ts";
import { editedKeys, readOrigin } from "./origin.ts";
import { shownPath } from "./records.ts";
import type { Run } from "./run_settings.ts";
import { type Project, requireRun } from "./settings.ts";
import { Sieve } from "./sieve.ts";

interface Verdict {
  /** `holds` needs a record that applies, of a command that went well. */
  status: VerifyStatus;
  /** The cause of the status, in a few words. */
  summary: string;
  /** What could not be judged, each with its remedy. */
  reasons: string[];
}

/** Where one named run stands. */
export interface RunStatus extends Verdict {
  /** The newest record that applies, else the newest finished one. Null if there is neither. */
  record: string | null;
  /** What `evidence tests` prints for it, or `evidence inspect` if the run reads no results. */
  report: EvidenceReport | TestsReport | null;
  /** It holds for only a part: a flag narrowed it, or packages that have tests ran none. */
  partial: boolean;
  /** The run's newest record, if it awaits `finish`. It alters no status. */
  open: string | null;
  /** They alter no status. */
  notes: string[];
  /** Unless it holds, the run to repeat first: this one, or one that it follows. */
  next: string | null;
}

export type Judge = (name: string) => Promise<RunStatus>;

export function judgeRun(
  host: Host,
  project: Project,
  name: string,
  options?: Parameters<typeof createJudge>[2],
): Promise<RunStatus> {
  return createJudge(host, project, options)(name);
}

/** Judges each run at most once, and all from one scan. `only` overrides the runs' own. */
export function createJudge(
  host: Host,
  project: Project,
  { scanner = createScanner(host), only }: { scanner?: Scanner; only?: Terms["only"] } = {},
): Judge {
  const judged = new Map<string, RunStatus>();
  const judge: Judge = async (name) => {
    const known = judged.get(name);
    if (known) return known;
    const run = requireRun(project, name);
    const own = await standingOf(host, project, run, termsOf(project, run, { only }), scanner);
    const result = { ...own, next: own.status === "holds" ? null : await firstToRepeat(run, own) };
    judged.set(name, result);
    return result;
  };
  const firstToRepeat = async (run: Run, { report }: Omit<RunStatus, "next">): Promise<string> => {
    if (run.follows === undefined) return run.name;
    const { next } = await judge(run.follows);
    if (next !== null) return next;
    const build = await buildInPlace(host, project, requireRun(project, run.follows), scanner);
    const wouldBeStaleAgain = report && noteOf(report, "stale-build") &&
      basename(report.observed.follows?.record ?? "") === basename(build?.folder ?? "");
    return wouldBeStaleAgain ? run.follows : run.name;
  };
  return judge;
}

async function standingOf(
  host: Host,
  project: Project,
  run: Run,
  terms: Terms,
  scanner: Scanner,
): Promise<Omit<RunStatus, "next">> {
  const choice = await chooseRecord(host, project, run, terms, scanner);
  const open = choice.open ? shownPath(host, choice.open.folder) : null;
  if (!choice.chosen) {
    const summary = open === null ? "never run" : "begun, and not finished";
    return {
      ...unjudged(summary, []),
      record: null,
      report: null,
      partial: false,
      open,
      notes: [],
    };
  }
  const record = shownPath(host, choice.chosen.folder);
  const inspected = await inspect(host, { ...terms, record }, scanner);
  const readsResults = run.testResults?.length || terms.packages?.length || terms.allPackages ||
    inspected.observed.tests;
  const report = readsResults ? judgeTests(inspected, terms) : inspected;
  const edited = attempt(() => editedKeys(readOrigin(host, record), run));
  let verdict = edited instanceof WaybillError
    ? unjudged("its record is damaged", [explain(edited)])
    : decide(report, edited);
  if (verdict.status === "holds" && readsResults) {
    const sieve = new Sieve(host, run, terms, scanner);
    const failures = await findStandingFailures(host, project, record, sieve);
    if (failures) verdict = differs(failures);
  }
  const partial = verdict.status === "holds" &&
    (isNarrowed(host, choice.chosen) || leavesOutPackages(report));
  return { ...verdict, record, report, partial, open, notes: notesOn(host, project, choice) };
}

/** Older results show that a package has tests. Those of one that is gone or ignored do not count. */
function leavesOutPackages({ observed: { packages = [], tests } }: EvidenceReport): boolean {
  const stale = new Set(tests?.stale_packages);
  return packages.some(({ name, ignored }) => !ignored && stale.has(name));
}

function differs(summary: string): Verdict {
  return { status: "differs", summary, reasons: [] };
}

function unjudged(summary: string, reasons: string[]): Verdict {
  return { status: "incomplete", summary, reasons };
}

/** @param edited The run's keys that changed since the record was begun. */
function decide(report: EvidenceReport | TestsReport, edited: readonly string[]): Verdict {
  const { declared, observed } = report, stale = noteOf(report, "stale-build");
  if (edited.length > 0) return differs(`${PROJECT_FILE} has changed its ${edited.join(", ")}`);
  if (report.record_status === "incomplete") return unjudged(whyUnjudged(report), observed.reasons);
  if (report.record_status !== "consistent") return differs(describeChanges(report));
  if (observed.tests?.failed) return differs(`${plural(observed.tests.failed, "test")} failed`);
  if (declared.exit_code) return differs(`failed with exit code ${declared.exit_code}`);
  if (stale) return unjudged("it followed a stale build", [stale]);
  if ("tests_status" in report && report.tests_status !== "no-failures") {
    return unjudged("its test results are inconclusive", report.tests_reasons);
  }
  const empty = noteOf(report, "empty-scope");
  if (empty) return unjudged("it watches no file", [empty]);
  const tested = "tests_status" in report ? "no test failed, and " : "";
  return { status: "holds", summary: `${tested}nothing changed since it ran`, reasons: [] };
}

function whyUnjudged({ declared: { outcome } }: EvidenceReport): string {
  if (outcome === "timeout") return "it timed out";
  if (outcome === "unavailable") return "it did not run to its end";
  return "its record could not be judged";
}

function noteOf({ observed }: EvidenceReport, wanted: Note["code"]): string | undefined {
  return observed.notes.find(({ code }) => code === wanted)?.message;
}

const NOUNS = { files: "file", produced: "output", environment: "variable" } as const;

function describeChanges({ observed: { details } }: EvidenceReport): string {
  const counts = Object.entries(NOUNS).flatMap(([section, noun]) => {
    const names = new Set(
      details.filter((each) => each.section === section).map((each) => each.name),
    );
    return names.size > 0 ? [plural(names.size, noun)] : [];
  });
  const during = details.every(({ phase }) => phase === "between-snapshots");
  return `${counts.join(" and ")} changed ${during ? "while" : "since"} it ran`;
}
