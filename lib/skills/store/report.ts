// Reads a saved report, whether evolveguard, an earlier waybill or this one wrote it.

import type { ErrorReport } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import { type Field, omitUndefined } from "../../core/json.ts";
import { SEVERITIES, STRENGTHS } from "../capability.ts";
import { REVIEW_CODES, type ReviewItem } from "../review_codes.ts";
import { scopeContains } from "../scope.ts";
import { type SkillChange, type SkillFolderReport, type SkillReport, VERDICTS } from "../types.ts";
import { folderVerdict } from "../verdict.ts";
import { openStored } from "./files.ts";
import { decodeApproval, decodeEvidence, decodePlace, optionalText } from "./snapshot.ts";

const READING_ERRORS = ["not-found", "io", "malformed", "unsupported", "limit-exceeded"] as const;

export function readReport(files: Files, path: string): SkillReport | SkillFolderReport {
  const root = openStored(files, path, "report", "Run `waybill skill check` to write one");
  if (!root.get("skills").optional()) return decodeReport(root);
  const parts = omitUndefined({
    skills: root.get("skills").items().map(decodeReport),
    config: listOf(root, "config", decodeReport),
    errors: root.get("errors").optional()?.items().map((item) => ({
      path: item.get("path").string(),
      error: decodeError(item.get("error")),
    })),
    exclude: root.get("exclude").optional()?.strings(),
    review: listOf(root, "review", decodeReviewItem),
  });
  const exitCode = root.get("exitCode").oneOf([0, 1, 2]);
  return { ...parts, verdict: folderVerdict(parts), exitCode };
}

/** A list that older reports lack. */
function listOf<T>(owner: Field, key: string, decode: (item: Field) => T): T[] {
  return owner.get(key).optional()?.items().map(decode) ?? [];
}

function decodeError(field: Field): ErrorReport {
  return {
    code: field.get("code").oneOf(READING_ERRORS),
    message: field.get("message").string(),
    remedy: field.get("remedy").string(),
  };
}

function decodeReport(root: Field): SkillReport {
  root.get("schemaVersion").version("skill report", 1);
  const count = (key: string): number => root.get("summary").get(key).integer();
  const notes = root.get("notes").optional()?.strings() ?? [];
  const results = root.get("results").items().map((item) => ({
    id: item.get("id").string(),
    prompt: item.get("prompt").string(),
    verdict: item.get("verdict").oneOf(["PASS", "DRIFT"]),
    changes: item.get("changes").items().map(decodeChange),
  }));
  const surfaceChanges = listOf(root, "surfaceChanges", decodeChange);
  const exitCode = root.get("exitCode").oneOf([0, 1]);
  const widened = [...results.flatMap(({ changes }) => changes), ...surfaceChanges]
    .some(({ direction }) => direction === "widened");
  return {
    schemaVersion: 1,
    skillName: root.get("skillName").string(),
    skillPath: root.get("skillPath").string(),
    checkedAt: root.get("checkedAt").string(),
    results,
    surfaceChanges,
    summary: { pass: count("pass"), drift: count("drift"), total: count("total") },
    exitCode,
    verdict: root.get("verdict").optional()?.oneOf(VERDICTS) ??
      (widened || exitCode === 1 ? "drift" : "pass"),
    review: listOf(root, "review", decodeReviewItem),
    findings: root.get("findings").optional()?.items().map(decodeFinding) ??
      notes.map((message) => ({ code: "note", severity: "low", message })),
    notes,
  };
}

function decodeFinding(field: Field): SkillReport["findings"][number] {
  const place = field.get("place").optional();
  return omitUndefined({
    code: field.get("code").string(),
    severity: field.get("severity").oneOf(SEVERITIES),
    message: field.get("message").string(),
    place: place && decodePlace(place),
  });
}

function decodeReviewItem(field: Field): ReviewItem {
  return omitUndefined({
    code: field.get("code").oneOf(REVIEW_CODES),
    severity: field.get("severity").oneOf(SEVERITIES),
    file: field.get("file").string(),
    line: field.get("line").optional()?.integer(),
    message: field.get("message").string(),
    excerpt: optionalText(field, "excerpt"),
  });
}

/** evolveguard states no direction, so it is worked out from the kind and the scopes. */
function decodeChange(field: Field): SkillChange {
  const kind = field.get("kind").oneOf(["added", "removed", "scope-changed", "scope-widened"]);
  const baselineScope = optionalText(field, "baselineScope"),
    newScope = optionalText(field, "newScope");
  const approval = field.get("approval").optional();
  const narrows = kind === "removed" ||
    (kind === "scope-changed" && baselineScope && newScope &&
      scopeContains(baselineScope, newScope));
  return omitUndefined({
    code: optionalText(field, "code"),
    severity: field.get("severity").optional()?.oneOf(SEVERITIES),
    kind: kind === "scope-widened" ? "scope-changed" : kind,
    tool: field.get("tool").string(),
    detail: optionalText(field, "detail"),
    baselineScope,
    newScope,
    direction: field.get("direction").optional()?.oneOf(["widened", "narrowed"]) ??
      (narrows ? "narrowed" : "widened"),
    strength: field.get("strength").optional()?.oneOf(STRENGTHS),
    message: field.get("message").string(),
    evidence: decodeEvidence(field),
    excerpt: optionalText(field, "excerpt"),
    approval: approval && decodeApproval(approval),
  });
}
