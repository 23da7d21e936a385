// Which of a run's records speaks for the files as they are.

import { attempt, quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { applies, isOpen, peekRecord } from "../evidence/applies.ts";
import type { StoredRecord } from "../evidence/record/model.ts";
import { createScanner, type Scanner } from "../evidence/snapshot/scan.ts";
import { type Terms, termsOf } from "./flags.ts";
import { editedKeys, readOrigin } from "./origin.ts";
import { listRecords, type RunRecord } from "./records.ts";
import { cycleOf, type Run } from "./run_settings.ts";
import type { Project } from "./settings.ts";
import { Sieve } from "./sieve.ts";

/**
 * - `applies`: nothing that is judged differs, whether or not the command went well.
 * - `outdated`: something differs, or `waybill.json` has changed what the run is.
 * - `open`: begun and not finished.
 * - `unknown`: the record or the workspace could not be read.
 */
export type Standing = "applies" | "outdated" | "open" | "unknown";

export interface Assessment extends RunRecord {
  standing: Standing;
  /** The manifest alone, if it could be read. */
  stored?: StoredRecord;
  /** Why the standing is `unknown`. */
  error?: WaybillError;
}

/** Reads only the record's manifest, so that many records cost little more than their one scan. */
export async function assess(
  host: Host,
  record: RunRecord,
  run: Run | undefined,
  terms: Terms,
  scanner: Scanner,
): Promise<Assessment> {
  const stored = attempt(() => peekRecord(host, record.folder));
  if (stored instanceof WaybillError) return { ...record, standing: "unknown", error: stored };
  if (!stored.ending) return { ...record, standing: "open", stored };
  try {
    const isCurrent = !(run && editedKeys(readOrigin(host, record.folder), run).length > 0) &&
      await applies(host, stored, terms, scanner);
    return { ...record, standing: isCurrent ? "applies" : "outdated", stored };
  } catch (error) {
    if (!(error instanceof WaybillError)) throw error;
    return { ...record, standing: "unknown", stored, error };
  }
}

export interface Choice {
  /** Absent if the run was never finished. */
  chosen?: Assessment;
  /** The run's newest record, if that is open. */
  open?: Assessment;
  /** Where the chosen one is of other files, an older record of these, which differs otherwise. */
  sameFiles?: Assessment;
}

/**
 * Chooses the newest record that applies, else the newest finished one.
 *
 * A record that cannot be read may be a failure on these very files, so none older stands in for it.
 * One that a flag narrowed stands in for no other, as it is blind to some of what has changed.
 */
export async function chooseRecord(
  host: Host,
  project: Project,
  run: Run,
  terms: Terms = termsOf(project, run),
  scanner: Scanner = createScanner(host),
): Promise<Choice> {
  const choice: Choice = {}, sieve = new Sieve(host, run, terms, scanner);
  let unknown: Assessment | undefined, sameFiles: Assessment | undefined;
  for (const [index, record] of listRecords(host, project.folder, run.name).entries()) {
    if (choice.chosen && (sieve.rulesOut(record.folder) || isNarrowed(host, record))) continue;
    const found = await assess(host, record, run, terms, scanner);
    if (found.standing === "applies") return { open: choice.open, chosen: unknown ?? found };
    if (found.standing === "open") {
      if (index === 0) choice.open = found;
      continue;
    }
    if (found.standing === "unknown") unknown ??= found;
    else if (found.stored && await sieve.hasSameFiles(found.stored)) sameFiles ??= found;
    choice.chosen ??= found;
  }
  return sameFiles === choice.chosen ? choice : { ...choice, sameFiles };
}

export function isNarrowed(host: Host, { folder }: RunRecord): boolean {
  return attempt(() => readOrigin(host, folder)?.narrowed) === true;
}

/**
 * The record of the build whose outputs a run would use now.
 *
 * Only hashed outputs can show that an older build is still in place. Without them it is the last.
 */
export async function buildInPlace(
  host: Host,
  project: Project,
  build: Run,
  scanner?: Scanner,
): Promise<RunRecord | undefined> {
  if (build.produced?.length) {
    const terms = termsOf(project, { workspace: build.workspace, only: ["files", "produced"] });
    return (await chooseRecord(host, project, build, terms, scanner)).chosen;
  }
  return listRecords(host, project.folder, build.name).find(({ folder }) => !isOpen(host, folder));
}

/** As {@linkcode chooseRecord}, for a caller that cannot do without one. */
export async function requireRecord(
  host: Host,
  project: Project,
  run: Run,
  terms?: Terms,
  scanner?: Scanner,
): Promise<Assessment> {
  const { chosen } = await chooseRecord(host, project, run, terms, scanner);
  if (chosen) return chosen;
  throw new WaybillError("not-found", `The run ${quote(run.name)} has no finished record`, {
    remedy: `Make one with \`${cycleOf(run)}\``,
  });
}
