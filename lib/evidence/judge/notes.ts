// Things worth a second look. None of them alters a record's status.

import { quote } from "../../core/errors.ts";
import { formatCount, plural } from "../../core/limits.ts";
import type { Change, Tally } from "./compare.ts";
import type { FollowedBuild } from "../record/model.ts";
import type { Gathered } from "./report.ts";
import type { TestSummary } from "../results/summary.ts";

/** A hint beside the verdict. */
export interface Note {
  code:
    | "touched"
    | "log-predates-begin"
    | "empty-scope"
    | "only-modes-differ"
    | "wrong-workspace"
    | "stale-build"
    | "exit-code-contradicts-tests";
  message: string;
}

/** With this share of the recorded files gone, the place is more likely wrong than the files. */
const ALMOST_ALL = 0.9;

export function notesFor(
  { record, since, fileCount }: Gathered,
  details: readonly Change[],
  tests: TestSummary | undefined,
): Note[] {
  const { findings, ending, scope } = record;
  const notes: Note[] = [];
  const note = (code: Note["code"], message: string): void => void notes.push({ code, message });

  if (findings.touched?.count) {
    note(
      "touched",
      `Between the snapshots, ${describe(findings.touched)} got a new mtime or inode but kept ` +
        "the same content. An edit may have been undone.",
    );
  }
  if (findings.log_predates_begin) {
    note("log-predates-begin", "The log was last written before begin. It may be an older run's.");
  }
  if (fileCount === 0 && !since?.fileCount) {
    note("empty-scope", "The watched paths hold no file, so the record shows next to nothing.");
  }
  const fileChanges = details.filter(({ section }) => section === "files");
  if (fileChanges.length > 0 && fileChanges.every(({ change }) => change === "mode")) {
    note(
      "only-modes-differ",
      scope.portable
        ? "Only executable bits differ, which --portable still compares."
        : "Only modes differ, as after a clone under another umask. A record begun with " +
          "--portable compares the owner's executable bit alone.",
    );
  }
  if (since && since.fileCount > 1 && since.filesRemoved >= since.fileCount * ALMOST_ALL) {
    note(
      "wrong-workspace",
      `${formatCount(since.filesRemoved)} of ${plural(since.fileCount, "recorded file")} cannot ` +
        "be found. Check --workspace.",
    );
  }
  const stale = findings.follows && staleness(findings.follows);
  if (stale) note("stale-build", `${stale} This run may have tested old code.`);

  if (
    tests && ending?.result.exit_code === 0 && (tests.failed > 0 || tests.total === tests.skipped)
  ) {
    const seen = tests.failed > 0 ? `${plural(tests.failed, "test")} failed` : "no test ran";
    note("exit-code-contradicts-tests", `The declared exit code is 0, but ${seen}.`);
  }
  return notes;
}

/** Why a followed build does not stand for the sources, if it does not. */
export function staleness(build: FollowedBuild): string | undefined {
  const { outcome, exit_code } = build.declared;
  if (outcome !== "exited") return `The followed build's declared outcome is "${outcome}".`;
  if (exit_code !== 0) return `The followed build failed: its declared exit code is ${exit_code}.`;
  if (build.sources_changed.count > 0) {
    return `The followed build saw other sources: ${describe(build.sources_changed)} changed.`;
  }
  return build.follows_stale ? "The followed build itself followed a stale one." : undefined;
}

function describe({ count, examples }: Tally): string {
  const named = examples.slice(0, 3).map(quote).join(", ");
  return count > 3 ? `${named} and ${formatCount(count - 3)} more` : named;
}
