// Decodes the manifest's key `waybill`: what was observed beyond the snapshots.

import type { Field } from "../../core/json.ts";
import type { Tally } from "../judge/compare.ts";
import type { ResultFile, StoredTests } from "../results/model.ts";
import { type DeclaredResult, type Findings, type FollowedBuild, OUTCOMES } from "./model.ts";

export function decodeFindings(field: Field | undefined): Findings {
  const member = <T>(key: string, decode: (field: Field) => T): T | undefined => {
    const found = field?.get(key).optional();
    return found && decode(found);
  };
  return {
    follows: member("follows", decodeFollowed),
    touched: member("touched", decodeTally),
    log_predates_begin: member("log_predates_begin", (flag) => flag.boolean()),
    log_tail: member(
      "log_tail",
      (tail) => ({ original_size: tail.get("original_size").integer() }),
    ),
    tests: member("tests", decodeTests),
  };
}

export function decodeOutcome(field: Field): Pick<DeclaredResult, "outcome" | "exit_code"> {
  const outcome = field.get("outcome").oneOf(OUTCOMES), code = field.get("exit_code");
  if (outcome === "exited") return { outcome, exit_code: code.integer(0, 255) };
  if (code.value !== null) throw code.invalid(`must be null, as the outcome is ${outcome}`);
  return { outcome, exit_code: null };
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
  };
}

function decodeTests(field: Field): StoredTests {
  return {
    files: field.get("files").items().map(decodeResultFile),
    stale: field.get("stale").strings(),
    unreadable: field.get("unreadable").items().map((item) => ({
      path: item.get("path").string(),
      reason: item.get("reason").string(),
    })),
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
  };
}
