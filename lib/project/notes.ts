// What is worth knowing about a run, beside its status. None of it alters that.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { plural } from "../core/limits.ts";
import { basename } from "../core/paths.ts";
import { isOpen, peekRecord } from "../evidence/applies.ts";
import { type Assessment, type Choice, isNarrowed } from "./choose.ts";
import { compareTests } from "./diff_tests.ts";
import { listRecords } from "./records.ts";
import type { Project } from "./settings.ts";

export function notesOn(host: Host, project: Project, { chosen, sameFiles }: Choice): string[] {
  const older = sameFiles && basename(sameFiles.folder);
  return [
    chosen && isNarrowed(host, chosen) &&
    "A flag of begin kept this record from watching all of the run's files.",
    chosen?.standing === "applies" && quietTests(host, project, chosen),
    older && `${older} was made on these very files, but with other outputs or settings.`,
  ].flatMap((note) => note || []);
}

/** A failing test shows in the status. One that stopped running would not. */
function quietTests(host: Host, project: Project, chosen: Assessment): string | undefined {
  const tests = chosen.stored?.findings.tests;
  const previous = tests?.files.length && listRecords(host, project.folder, chosen.run)
    .find(({ number, folder }) => number < chosen.number && !isOpen(host, folder));
  if (!previous) return undefined;
  const before = attempt(() => peekRecord(host, previous.folder).findings.tests);
  if (before instanceof WaybillError) return undefined;
  const { newly_skipped: skipped, vanished } = compareTests(before, tests).tests;
  const findings = [
    skipped.length > 0 && `${plural(skipped.length, "test is", "tests are")} newly skipped`,
    vanished.length > 0 && `${plural(vanished.length, "test has", "tests have")} vanished`,
  ].filter(Boolean).join(" and ");
  const [older, newer] = [previous, chosen].map(({ folder }) => basename(folder));
  return findings && `Since ${older}, ${findings}. See: waybill evidence diff ${older} ${newer}`;
}
