// Things worth a second look. None of them alters a record's status.

import { formatCount, plural } from "../../core/limits.ts";
import { isWithin } from "../../core/paths.ts";
import type { FollowedBuild } from "../record/model.ts";
import type { TestSummary } from "../results/summary.ts";
import { describeTally, tallyOf } from "../tally.ts";
import type { Change } from "./compare.ts";
import type { Gathered } from "./gathered.ts";
import { isJudged, pathsOf } from "./terms.ts";

/** A hint beside the verdict. */
export interface Note {
  code:
    | "touched"
    | "log-predates-begin"
    | "empty-scope"
    | "only-modes-differ"
    | "wrong-workspace"
    | "stale-build"
    | "exit-code-contradicts-tests"
    | "backdated-results"
    | "results-by-date"
    | "unwatched-code"
    | "orphaned-install";
  message: string;
}

/** With this share of the recorded files gone, the place is more likely wrong than the files. */
const ALMOST_ALL = 0.9;

export function notesFor(
  gathered: Gathered,
  details: readonly Change[],
  tests: TestSummary | undefined,
): Note[] {
  const { findings } = gathered.record, { touched, follows, orphans } = findings;
  const { backdated, unlisted } = findings.tests ?? {};
  const stale = follows && staleness(follows);
  const messages: [Note["code"], string | false | 0 | undefined][] = [
    [
      "touched",
      touched?.count && gathered.terms.judged.includes("files") &&
      `Between the snapshots, ${describeTally(touched)} got a new mtime or inode but kept the ` +
        "same content. An edit may have been undone.",
    ],
    [
      "log-predates-begin",
      findings.log_predates_begin &&
      "The log was last written before begin. It may be an older run's.",
    ],
    ["empty-scope", emptyScope(gathered)],
    ["only-modes-differ", onlyModes(details, gathered.record.scope.portable)],
    ["wrong-workspace", wrongPlace(gathered)],
    ["stale-build", stale && `${stale} This run may have tested old code.`],
    ["exit-code-contradicts-tests", tests && contradiction(gathered, tests)],
    [
      "backdated-results",
      backdated &&
      `${describeTally(backdated)} changed after begin, but with an earlier date. Either the ` +
        "clock went back or old results were copied in, so only a failure there counts.",
    ],
    [
      "results-by-date",
      unlisted &&
      `Only the clock says that ${describeTally(unlisted)} came from this run. Give begin ` +
        "--test-results, so that it lists what is there already.",
    ],
    ["unwatched-code", unwatchedCode(gathered)],
    [
      "orphaned-install",
      orphans &&
      `No source seems to be left for ${describeTally(orphans)}. colcon never removes what ` +
        "it installed: delete the package's build and install folders, and build it again.",
    ],
  ];
  return messages.flatMap(([code, message]) => message ? [{ code, message }] : []);
}

/** Why a followed build does not stand for the sources, if it does not. */
export function staleness(build: FollowedBuild): string | undefined {
  const { declared: { outcome, exit_code }, sources_changed, produced_changed, not_rebuilt } =
    build;
  if (outcome !== "exited") return `The followed build's declared outcome is "${outcome}".`;
  if (exit_code !== 0) return `The followed build failed: its declared exit code is ${exit_code}.`;
  if (sources_changed.count > 0) {
    return `The followed build saw other sources: ${describeTally(sources_changed)} changed.`;
  }
  if (not_rebuilt) {
    return `The followed build left out ${describeTally(not_rebuilt)}, whose last build failed ` +
      "or may have seen other sources: build it, or delete its folders in build and install.";
  }
  if (produced_changed) {
    const paths = describeTally(produced_changed);
    return `What the followed build produced has changed since: ${paths}.`;
  }
  return build.follows_stale ? "The followed build itself followed a stale one." : undefined;
}

function emptyScope({ terms, filesHashed, since }: Gathered): string | undefined {
  if (!terms.judged.includes("files") || filesHashed > 0 || since?.fileCount) return undefined;
  return "The watched paths hold no file, so the record shows next to nothing.";
}

function onlyModes(details: readonly Change[], portable: boolean): string | undefined {
  const changes = details.filter(({ section }) => section !== "environment");
  if (changes.length === 0 || changes.some(({ change }) => change !== "mode")) return undefined;
  return portable
    ? "Only executable bits differ, which --portable still compares."
    : "Only modes differ, as after a clone under another umask. A record begun with --portable " +
      "compares the owner's executable bit alone.";
}

function wrongPlace({ since, terms }: Gathered): string | undefined {
  if (!since || since.fileCount < 2) return undefined;
  if (since.filesRemoved < since.fileCount * ALMOST_ALL) return undefined;
  return `${formatCount(since.filesRemoved)} of ${plural(since.fileCount, "recorded file")} ` +
    `cannot be found. Check ${terms.mappings.length > 0 ? "--map" : "--workspace"}.`;
}

function contradiction({ record }: Gathered, tests: TestSummary): string | undefined {
  if (record.ending?.result.exit_code !== 0) return undefined;
  if (tests.failed === 0 && tests.total > tests.skipped) return undefined;
  const seen = tests.failed > 0 ? `${plural(tests.failed, "test")} failed` : "no test ran";
  return `The declared exit code is 0, but ${seen}.`;
}

function unwatchedCode({ record: { findings, scope }, terms }: Gathered): string | undefined {
  const isCovered = (path: string): boolean =>
    terms.judged.some((section) =>
      isJudged(terms, section, path) && pathsOf(scope, section).some((root) => isWithin(root, path))
    );
  const open = findings.editable_installs?.filter(({ path, code }) =>
    isCovered(path) && !(code.length > 0 && code.every(isCovered))
  );
  if (!open?.length) return undefined;
  return `Python follows ${describeTally(tallyOf(open.map(({ path }) => path)))} to code that is ` +
    "not judged here. Watch the sources too, or build without --symlink-install, which leaves " +
    "an egg-link in place of the code.";
}
