/**
 * waybill keeps what was declared apart from what was observed.
 *
 * Each function takes one options object, whose keys are the command's long flags in camelCase,
 * and returns what that command prints with `--json`. Where a report can say `incomplete`, failing
 * to judge is returned that way. Otherwise, and for options of the wrong shape, the promise
 * rejects with a {@linkcode WaybillError}.
 *
 * It needs Deno 2.8.3 or later, with `--allow-read --allow-write --allow-env`.
 *
 * @module
 */

import { callAs, render } from "./lib/cli/library.ts";
import type { BeginOptions } from "./lib/evidence/begin.ts";
import { exportStatement, type InTotoStatement } from "./lib/evidence/export.ts";
import type { FinishOptions } from "./lib/evidence/finish.ts";
import { exportRepos, type ReposFile } from "./lib/evidence/git/repos.ts";
import type { InspectOptions } from "./lib/evidence/inspect.ts";
import type { EvidenceReport } from "./lib/evidence/judge/report.ts";
import type { TestsOptions, TestsReport } from "./lib/evidence/tests.ts";
import { attest, type Attestation, type AttestOptions } from "./lib/handoff/attest.ts";
import { audit, type AuditOptions } from "./lib/handoff/audit.ts";
import type { HandoffReport } from "./lib/handoff/audit/report.ts";
import { dispatch, type DispatchOptions, type HandoffRecord } from "./lib/handoff/dispatch.ts";
import { observe, type ObserveOptions, type ObserveReport } from "./lib/handoff/observe.ts";
import { type HookOptions, recordHook, recordHookFailure } from "./lib/handoff/hook.ts";
import { type HookConfig, hookConfig } from "./lib/handoff/hook_config.ts";
import { init, type InitOptions } from "./lib/hooks/init.ts";
import { gatherLive } from "./lib/hooks/status.ts";
import { diff, type DiffOptions, type DiffReport } from "./lib/project/diff.ts";
import * as evidence from "./lib/project/evidence.ts";
import type { InitReport } from "./lib/project/init.ts";
import { list, type ListOptions, type ListReport } from "./lib/project/list.ts";
import {
  pack as writePack,
  type PackRunOptions,
  type PackRunReport,
} from "./lib/project/pack_run.ts";
import { prune, type PruneOptions, type PruneReport } from "./lib/project/prune.ts";
import { status, type StatusReport } from "./lib/project/status.ts";
import * as checking from "./lib/skills/check.ts";
import { approveSkill as approve, type ApproveSkillOptions } from "./lib/skills/approve.ts";
import { type DiffSkillOptions, diffVersions } from "./lib/skills/diff_revisions.ts";
import { type ScanSkillOptions, scanSkillOrArchive } from "./lib/skills/inventory.ts";
import * as recording from "./lib/skills/record.ts";
import type {
  ApprovedSkill,
  RecordedSkill,
  RecordedSkillFolder,
  SkillFolderReport,
  SkillReport,
  SkillScan,
} from "./lib/skills/types.ts";
import type { PackOptions, PackReport } from "./lib/verify/pack/pack.ts";
import type { VerifyReport } from "./lib/verify/report.ts";
import { verify as verifyPaths, type VerifyOptions } from "./lib/verify/verify.ts";

export { type ErrorCode, WaybillError } from "./lib/core/errors.ts";
export type { BeginOptions, EvidenceReport, FinishOptions, InspectOptions, InTotoStatement };
export type { ReposFile, TestsOptions, TestsReport };
export type { CheckSkillOptions } from "./lib/skills/check.ts";
export type { ApprovedSkill, ApproveSkillOptions, DiffSkillOptions, ScanSkillOptions };
export type { RecordSkillOptions } from "./lib/skills/record.ts";
export type { RecordedSkill, RecordedSkillFolder, SkillFolderReport, SkillReport, SkillScan };
export type { Attestation, AttestOptions, AuditOptions, DispatchOptions, HandoffRecord };
export type { HandoffReport, HookConfig, HookOptions, ObserveOptions, ObserveReport };
export type { PackOptions, PackReport, VerifyOptions, VerifyReport };
export type { DiffReport, InitReport, ListReport, PruneReport, StatusReport };

/**
 * Writes `waybill.json` for what the current folder holds. One that exists is left as it is.
 *
 * @example
 * ```ts
 * const { runs, next } = await initProject({ host: ["claude-code"] });
 * ```
 */
export function initProject(options: InitOptions = {}): Promise<InitReport> {
  return callAs("init", options, init);
}

/**
 * Judges each named run, the skills, recent delegations and the hooks of the project that holds
 * the current folder. It writes nothing.
 *
 * @example
 * ```ts
 * const { status, runs, next } = await projectStatus();
 * ```
 */
export function projectStatus(options: Record<string, never> = {}): Promise<StatusReport> {
  return callAs("status", options, (host) => status(host, gatherLive));
}

/**
 * Snapshots a workspace before a command runs, and writes an open record.
 *
 * @returns The status `open`; or `incomplete`, and then nothing was written.
 *
 * @example
 * ```ts
 * const { record } = await beginEvidence({ run: "test" });
 * await beginEvidence({ output: "evidence/run1", scope: "arm limits", command: "colcon test" });
 * ```
 */
export function beginEvidence(
  options: evidence.BeginRunOptions,
): Promise<EvidenceReport & evidence.Located> {
  return callAs("evidence begin", options, evidence.begin);
}

/**
 * Snapshots again, stores the command's log and declared result, and closes the record.
 *
 * It works once, also when two race. When it is refused, the record stays open.
 *
 * @example
 * ```ts
 * const { record_digest } = await finishEvidence({
 *   record: "evidence/run1",
 *   exitCode: 0,
 *   log: "test.log",
 *   testResults: ["build"],
 * });
 * ```
 */
export function finishEvidence(
  options: evidence.FinishRunOptions,
): Promise<EvidenceReport & evidence.Located> {
  return callAs("evidence finish", options, evidence.finish);
}

/**
 * Says whether a record still applies. It writes nothing.
 *
 * `consistent` means that nothing differs, whatever the declared exit code.
 *
 * @example
 * ```ts
 * const report = await inspectEvidence({ record: "evidence/run1" });
 * if (report.record_status !== "consistent") console.log(report.observed);
 * ```
 */
export function inspectEvidence(
  options: evidence.InspectRunOptions,
): Promise<EvidenceReport & evidence.Located> {
  return callAs("evidence inspect", options, evidence.inspect);
}

/**
 * Inspects a record, and says whether its tests really ran and none failed.
 *
 * @example
 * ```ts
 * const { tests_status } = await inspectEvidenceTests({ record: "evidence/run1" });
 * ```
 */
export function inspectEvidenceTests(
  options: evidence.TestsRunOptions = {},
): Promise<TestsReport & evidence.Located> {
  return callAs("evidence tests", options, evidence.tests);
}

/** Lists the records of the named runs, and says of each whether it applies. */
export function listEvidence(options: ListOptions = {}): Promise<ListReport> {
  return callAs("evidence list", options, list);
}

/**
 * Compares the tests, commits, files and settings of two finished records.
 *
 * @example
 * ```ts
 * const { tests } = await diffEvidence({ old: "test-3", new: "test-4" });
 * ```
 */
export function diffEvidence(options: DiffOptions): Promise<DiffReport> {
  return callAs("evidence diff", options, diff);
}

/** Removes old records of the named runs: never one that applies, or that a kept one follows. */
export function pruneEvidence(options: PruneOptions = {}): Promise<PruneReport> {
  return callAs("evidence prune", options, prune);
}

/**
 * Turns a finished record into an unsigned in-toto Statement, without looking at the workspace.
 *
 * @throws {WaybillError} If the record is open or damaged, or holds no file.
 *
 * @example
 * ```ts
 * const { subject } = await exportEvidence({ record: "evidence/run1" });
 * ```
 */
export function exportEvidence(options: evidence.Located): Promise<InTotoStatement>;
/** Gives the commits of a record that was begun with `git`. */
export function exportEvidence(options: evidence.Located & { format: "repos" }): Promise<ReposFile>;
export function exportEvidence(
  options: evidence.Located & { format?: "repos" },
): Promise<InTotoStatement | ReposFile> {
  return callAs(
    "evidence export",
    options,
    async (host) => {
      const record = await evidence.recordToExport(host, options);
      return (options.format === "repos" ? exportRepos : exportStatement)(host, { record });
    },
  );
}

/**
 * Accepts what a skill, or a folder of skills, can do now, by writing its baseline or lock.
 *
 * @returns For a folder with an unreadable skill, `errors`; and then nothing was written.
 *
 * @example
 * ```ts
 * await recordSkill({ path: ".claude" });
 * ```
 */
export function recordSkill(
  options: recording.RecordSkillOptions,
): Promise<RecordedSkill | RecordedSkillFolder> {
  return callAs("skill record", options, recording.recordSkill);
}

/**
 * Says what a skill gained or lost since it was recorded. For a file, it writes the report too.
 *
 * @example
 * ```ts
 * const { exitCode } = await checkSkill({ path: ".claude", allowNarrowing: true });
 * ```
 */
export function checkSkill(
  options: checking.CheckSkillOptions,
): Promise<SkillReport | SkillFolderReport> {
  return callAs("skill check", options, checking.checkSkill);
}

/** Reads a report that {@linkcode checkSkill} or evolveguard wrote, without looking at the skill. */
export function readSkillReport(
  options: { file?: string } = {},
): Promise<SkillReport | SkillFolderReport> {
  return callAs("skill report", options, checking.readSkillReport);
}

/** Lists the capabilities of a skill, or of a folder or an archive of skills. It writes nothing. */
export function scanSkill(options: ScanSkillOptions): Promise<SkillScan> {
  return callAs("skill scan", options, scanSkillOrArchive);
}

/**
 * Compares two files, folders, locks, archives or git revisions. It writes nothing.
 *
 * @example
 * ```ts
 * await diffSkill({ old: "before/SKILL.md", new: "after/SKILL.md" });
 * const { verdict } = await diffSkill({ base: "origin/main" });
 * ```
 */
export function diffSkill(
  options: DiffSkillOptions,
): Promise<SkillReport | SkillFolderReport> {
  return callAs("skill diff", options, diffVersions);
}

/**
 * Accepts some gains of one skill or unit into a lock, with a reason. All other drift stands.
 *
 * @example
 * ```ts
 * await approveSkill({ skill: "notes", capability: ["network.fetch:*.example"], reason: "Mirror" });
 * ```
 */
export function approveSkill(options: ApproveSkillOptions): Promise<ApprovedSkill> {
  return callAs("skill approve", options, approve);
}

/**
 * Records what a worker is given, before it starts, as the folder's next read-only record.
 *
 * @returns The record as it was stored.
 *
 * @example
 * ```ts
 * const { handoff_id } = await dispatchHandoff({
 *   dir: "job",
 *   task: "review-limits",
 *   instructions: "Do the logs respect the limits?",
 *   input: ["docs/limits.md", "log=logs/run.log"],
 * });
 * ```
 */
export function dispatchHandoff(options: DispatchOptions): Promise<HandoffRecord> {
  return callAs("handoff dispatch", options, dispatch);
}

/**
 * Puts one claim into a worker's response, and keeps the rest of the file.
 *
 * @example
 * ```ts
 * await attestHandoff({ dir: "job", id: "r1", input: "log", mode: "partial", scope: "lines 16-20" });
 * ```
 */
export function attestHandoff(options: AttestOptions): Promise<Attestation> {
  return callAs("handoff attest", options, attest);
}

/**
 * Logs the lines that a host's transcripts show delivered. A second import adds nothing.
 *
 * @example
 * ```ts
 * await observeHandoff({ dir: "job", files: ["agent-a1.jsonl"], agent: "a1" });
 * ```
 */
export function observeHandoff(options: ObserveOptions): Promise<ObserveReport> {
  return callAs("handoff observe", options, observe);
}

/**
 * Compares what was supplied, observed and claimed. It writes nothing.
 *
 * `clean` with `telemetry_status: "unknown"` means that claims of reading were not checked.
 *
 * @example
 * ```ts
 * const { status, findings } = await auditHandoff({ dir: "job", strict: true });
 * ```
 */
export function auditHandoff(options: AuditOptions): Promise<HandoffReport> {
  return callAs("handoff audit", options, audit);
}

/**
 * Logs one live tool call, for a program that hosts an agent and receives its hook events.
 *
 * Like the command, it does not fail for a bad event: it leaves an opaque one where it can.
 */
export async function hookHandoff(
  { event, ...options }: HookOptions & { event: unknown },
): Promise<void> {
  await callAs("handoff hook", options, async (host) => {
    try {
      await recordHook(host, options, typeof event === "string" ? event : JSON.stringify(event));
    } catch {
      recordHookFailure(host, options.dir);
    }
  });
}

/** The settings that make a host call `waybill handoff hook`. */
export function hookConfigHandoff(options: HookOptions): Promise<HookConfig> {
  return callAs("handoff hook-config", options, hookConfig);
}

/**
 * Judges every record, skill baseline or lock and delegation folder below the paths, or in a pack.
 *
 * @returns The worst of their statuses. Finding nothing, or a bad pack, is `incomplete`.
 *
 * @example
 * ```ts
 * const { status, items } = await verify({ paths: ["run1.tar.gz"], allowedSigners: "signers" });
 * ```
 */
export function verify(options: VerifyOptions = {}): Promise<VerifyReport> {
  return callAs("verify", options, verifyPaths);
}

/** Puts records and delegation folders into one `.tar.gz`. The same input gives the same bytes. */
export function pack(options: PackRunOptions): Promise<PackRunReport> {
  return callAs("pack", options, writePack);
}

/**
 * Renders what {@linkcode verify} or {@linkcode projectStatus} returned. Users' text stays text in every format.
 *
 * @example
 * ```ts
 * const page = await renderReport({ report: await verify(), format: "html" });
 * ```
 */
export function renderReport(
  options: { report: VerifyReport | StatusReport; format: "text" | "markdown" | "sarif" | "html" },
): Promise<string> {
  return render(options);
}
