// What was observed beyond the snapshots, as a manifest stores it.

import type { Field } from "../../core/json.ts";
import type { BuildDates, Package } from "../colcon/model.ts";
import { decodeCheckouts } from "../git/model.ts";
import type { ResultFile, ResultListing, StoredTests } from "../results/model.ts";
import { SECTIONS } from "../snapshot/model.ts";
import type { Tally } from "../tally.ts";
import {
  type DeclaredResult,
  type EditableInstall,
  type Findings,
  type Fingerprints,
  type FollowedBuild,
  OUTCOMES,
} from "./model.ts";

/**
 * The manifest's keys for findings.
 *
 * The checkouts have a key of their own. Every `finish` keeps the top-level keys that it does not
 * know, while that of waybill 0.1.0 drops those below `waybill`.
 */
export function encodeFindings(
  { git, ...others }: Findings,
  stamps: string | undefined,
): Record<string, unknown> {
  return { waybill: { ...others, stamps }, ...git && { waybill_git: git } };
}

export function decodeFindings(manifest: Field): Findings {
  const field = manifest.get("waybill").optional(), git = manifest.get("waybill_git").optional();
  return { ...field && decodeOthers(field), ...git && { git: decodeCheckouts(git) } };
}

function decodeOthers(field: Field): Findings {
  return {
    ...ifPresent(field, "follows", decodeFollowed),
    ...ifPresent(field, "test_folders", (folders) => folders.strings()),
    ...ifPresent(field, "results_before", decodeListing),
    ...ifPresent(field, "builds_before", decodeBuildDates),
    ...ifPresent(field, "built", decodeBuildDates),
    ...ifPresent(field, "touched", decodeTally),
    ...ifPresent(field, "log_predates_begin", (flag) => flag.boolean()),
    ...ifPresent(field, "log_tail", (tail) => ({
      original_size: tail.get("original_size").integer(),
    })),
    ...ifPresent(field, "tests", decodeTests),
    ...ifPresent(field, "packages", (list) => list.items().map(decodePackage)),
    ...ifPresent(field, "editable_installs", (list) => list.items().map(decodeEditable)),
    ...ifPresent(field, "orphans", decodeTally),
    ...ifPresent(field, "fingerprints", decodeFingerprints),
  };
}

export function decodeOutcome(field: Field): Pick<DeclaredResult, "outcome" | "exit_code"> {
  const outcome = field.get("outcome").oneOf(OUTCOMES), code = field.get("exit_code");
  if (outcome === "exited") return { outcome, exit_code: code.integer(0, 255) };
  if (code.value !== null) throw code.invalid(`must be null, as the outcome is ${outcome}`);
  return { outcome, exit_code: null };
}

/** An object with the decoded member, or an empty one. */
function ifPresent<Key extends string, T>(
  field: Field,
  key: Key,
  decode: (member: Field) => T,
): { [K in Key]?: T } {
  const member = field.get(key).optional(), decoded: { [K in Key]?: T } = {};
  if (member) decoded[key] = decode(member);
  return decoded;
}

function decodeTally(field: Field): Tally {
  return { count: field.get("count").integer(), examples: field.get("examples").strings() };
}

function decodeFollowed(field: Field): FollowedBuild {
  return {
    record: field.get("record").string(),
    record_digest: field.get("record_digest").string(),
    declared: decodeOutcome(field.get("declared")),
    sources_changed: decodeTally(field.get("sources_changed")),
    follows_stale: field.get("follows_stale").boolean(),
    ...ifPresent(field, "produced_changed", decodeTally),
    ...ifPresent(field, "not_rebuilt", decodeTally),
  };
}

function decodeListing(field: Field): ResultListing {
  const stamps = field.get("files").members().map(([path, stamp]) => [path, stamp.string()]);
  return { folders: field.get("folders").strings(), files: Object.fromEntries(stamps) };
}

function decodeBuildDates(field: Field): BuildDates {
  return Object.fromEntries(
    field.members().map(([folder, date]) => [folder, date.integer(Number.MIN_SAFE_INTEGER)]),
  );
}

function decodePackage(field: Field): Package {
  return {
    name: field.get("name").string(),
    path: field.get("path").string(),
    ...ifPresent(field, "ignored", (flag) => flag.boolean()),
  };
}

function decodeEditable(field: Field): EditableInstall {
  return { path: field.get("path").string(), code: field.get("code").strings() };
}

function decodeFingerprints(field: Field): Fingerprints {
  return {
    files: field.get("files").sha256(),
    ...ifPresent(field, "produced", (digest) => digest.sha256()),
    changed_between: field.get("changed_between").items().map((item) => item.oneOf(SECTIONS)),
  };
}

function decodeTests(field: Field): StoredTests {
  return {
    files: field.get("files").items().map(decodeResultFile),
    stale: field.get("stale").strings(),
    unreadable: field.get("unreadable").items().map((item) => ({
      path: item.get("path").string(),
      reason: item.get("reason").string(),
      ...ifPresent(item, "unsettled", (flag) => flag.boolean()),
    })),
    ...ifPresent(field, "stale_packages", (names) => names.strings()),
    ...ifPresent(field, "backdated", decodeTally),
    ...ifPresent(field, "unlisted", decodeTally),
  };
}

function decodeResultFile(field: Field): ResultFile {
  const total = field.get("total").integer(), failed = field.get("failed").integer(0, total);
  return {
    path: field.get("path").string(),
    sha256: field.get("sha256").sha256(),
    package: field.get("package").string(),
    total,
    failed,
    skipped: field.get("skipped").integer(0, total - failed),
    failures: field.get("failures").strings(),
    ...ifPresent(field, "messages", (messages) => messages.strings()),
    ...ifPresent(field, "unnamed", (count) => count.integer()),
    ...ifPresent(field, "ok_names", (names) => names.string()),
    ...ifPresent(field, "skipped_names", (names) => names.string()),
  };
}
