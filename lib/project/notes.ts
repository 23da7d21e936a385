// What is worth knowing about a run, beside its status. None of it alters that.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { plural } from "../core/limits.ts";
import { basename, isWithin, normalize } from "../core/paths.ts";
import { isOpen, peekRecord } from "../evidence/applies.ts";
import type { EvidenceReport } from "../evidence/judge/report.ts";
import type { Assessment, Choice } from "./choose.ts";
import { compareTests } from "./diff_tests.ts";
import { listRecords } from "./records.ts";
import type { Run } from "./run_settings.ts";
import type { Project } from "./settings.ts";

export function notesOn(
  host: Host,
  project: Project,
  run: Run,
  { chosen, sameFiles }: Choice,
  report: EvidenceReport,
): string[] {
  return [
    narrowing(run, report),
    chosen?.standing === "applies" && quietTests(host, project, chosen),
    sameFiles &&
    `${
      basename(sameFiles.folder)
    } was made on these very files, but with other outputs or settings.`,
  ].flatMap((note) => note || []);
}

/** A flag may narrow a run, but the screen must then not read as if it had been whole. */
function narrowing(run: Run, { observed: { watch } }: EvidenceReport): string | undefined {
  const unseen = (run.watch ?? ["src"]).map(normalize)
    .filter((path) => !path.startsWith("/") && !watch.some((root) => isWithin(root, path)));
  if (watch.length === 0 || unseen.length === 0) return undefined;
  return `This record watches ${watch.join(", ")}, and not all of ${unseen.join(", ")}.`;
}

/** A failing test shows in the status. One that stopped running would not. */
function quietTests(host: Host, project: Project, chosen: Assessment): string | undefined {
  const tests = chosen.stored?.findings.tests;
  const previous = tests && listRecords(host, project.folder, chosen.run)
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
  return findings && `Since ${older}, ${findings}: \`waybill evidence diff ${older} ${newer}\``;
}
