// Reads a record of either version, and validates every field.

import { sha256Hex } from "../../core/digest.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, parseJson } from "../../core/json.ts";
import { sortedUnique } from "../../core/order.ts";
import { join, normalize } from "../../core/paths.ts";
import { readBytes } from "../../core/read.ts";
import { decodeText } from "../../core/text.ts";
import { isVariablePattern, MAX_SCOPE_ITEMS, plainScope, type Scope } from "../snapshot/scope.ts";
import type { Snapshot } from "../snapshot/model.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { asciiJson, isRelativePath } from "./fields.ts";
import { decodeFindings, decodeOutcome } from "./findings.ts";
import { decodeInline } from "./inline_snapshot.ts";
import {
  COLCON_IGNORE,
  type DeclaredResult,
  type Ending,
  LOG,
  MANIFEST,
  MAX_LOG_SIZE,
  MAX_MANIFEST_SIZE,
  type Side,
  SNAPSHOT_FILES,
  type StoredRecord,
} from "./model.ts";
import { decodeStreamed, requireDigest, RESTORE } from "./streamed_snapshot.ts";

const NEWEST_VERSION = 2;

/** The keys of a version 1 manifest. Version 2 adds `options`. */
const OWN_KEYS: readonly string[] = [
  ...["record_version", "complete", "workspace", "scope", "command_declared", "watch"],
  ...["started_at", "before", "environment_semantics", "waybill"],
  ...["after", "finished_at", "log_sha256", "result_declared"],
];

/** A manifest that is JSON, and no more is known of it yet. */
interface Manifest {
  folder: string;
  digest: string;
  text: string;
  root: Field;
}

export function readManifest(host: Host, folder: string): Manifest {
  const { path, bytes, digest } = readManifestBytes(host, folder);
  const text = decodeText(bytes, path);
  return { folder, digest, text, root: parseJson(text, { path, remedy: RESTORE }) };
}

export function readManifestBytes(
  host: Host,
  folder: string,
): { path: string; bytes: Uint8Array; digest: string } {
  const path = join(normalize(folder), MANIFEST);
  if (!host.lstat(path)) {
    throw new WaybillError("not-found", `${quote(folder)} is no record: it has no ${MANIFEST}`, {
      remedy: "Name the record's folder, which `begin` was given as --output",
    });
  }
  const bytes = readBytes(host, path, MAX_MANIFEST_SIZE);
  return { path, bytes, digest: `sha256:${sha256Hex(host, bytes)}` };
}

/** Decodes a record, and checks that its log and snapshot files have their recorded digests. */
export function decodeRecord(host: Host, manifest: Manifest): StoredRecord {
  const { root, digest } = manifest, folder = normalize(manifest.folder);
  const version = root.get("record_version").version("evidence record", NEWEST_VERSION);
  const options = version === 1 ? undefined : root.get("options");
  const watch = decodePaths(root.get("watch"));
  if (watch.length === 0) throw root.get("watch").invalid("is empty");
  const scope = options ? decodeScope(options, watch) : plainScope(watch);
  const roots: Roots = [
    decodeAbsolute(root.get("workspace")),
    ...options?.get("workspace_aliases").items().map(decodeAbsolute) ?? [],
  ];
  const extras = root.get("waybill").optional();

  const part = (name: string): string => requirePart(host, join(folder, name));
  const snapshot = (side: Side, stamps?: string): Snapshot =>
    options
      ? decodeStreamed(host, part(SNAPSHOT_FILES[side]), root.get(side), scope, roots)
      : decodeInline(root.get(side), scope, roots, stamps);
  const ending = (): Ending => {
    const logSha256 = root.get("log_sha256").sha256(), log = part(LOG);
    const bytes = readBytes(host, log, MAX_LOG_SIZE),
      result = decodeResult(root.get("result_declared"));
    requireDigest(log, sha256Hex(host, bytes), logSha256);
    if (result.log_source === null && bytes.length > 0) {
      throw root.get("result_declared").invalid("names no log, but the stored one is not empty");
    }
    return {
      after: snapshot("after"),
      finishedAt: decodeTime(root.get("finished_at")),
      logSha256,
      result,
    };
  };
  return {
    version,
    digest,
    roots,
    scope,
    purpose: decodeStatement(root.get("scope")),
    command: decodeStatement(root.get("command_declared")),
    startedAt: decodeTime(root.get("started_at")),
    environmentSemantics: root.get("environment_semantics").string(),
    before: snapshot("before", extras?.get("stamps").optional()?.string()),
    ending: root.get("complete").boolean() ? ending() : undefined,
    findings: decodeFindings(extras),
    foreign: foreignKeys(manifest, options ? [...OWN_KEYS, "options"] : OWN_KEYS),
  };
}

/** The record's end, for callers that cannot use an open one. */
export function requireEnding(record: StoredRecord, folder: string): Ending {
  if (record.ending) return record.ending;
  throw new WaybillError("conflict", `The record ${quote(folder)} was never finished`, {
    remedy: "Once its command has ended, run `waybill evidence finish`",
  });
}

/** The names of the files that make up a record. Others in its folder are no part of it. */
export function recordFiles(record: StoredRecord): string[] {
  const sides: Side[] = record.ending ? ["before", "after"] : ["before"];
  return [
    COLCON_IGNORE,
    MANIFEST,
    ...record.ending ? [LOG] : [],
    ...record.version === 1 ? [] : sides.map((side) => SNAPSHOT_FILES[side]),
  ];
}

export function decodeResult(field: Field): DeclaredResult {
  const result = decodeOutcome(field), source = field.get("log_source");
  const hasNoLog = source.value === null && result.outcome !== "exited";
  return { ...result, log_source: hasNoLog ? null : decodeAbsolute(source) };
}

function requirePart(host: Host, path: string): string {
  if (host.lstat(path)) return path;
  throw new WaybillError("not-found", `The record's file ${quote(path)} is missing`, {
    remedy: `${RESTORE}. A .gitignore may have kept it out of version control`,
  });
}

function decodeScope(options: Field, watch: string[]): Scope {
  const variables = (field: Field): string[] => {
    if (!field.strings().every(isVariablePattern)) throw field.invalid("must name variables");
    return field.strings();
  };
  return {
    watch,
    watchIfPresent: decodePaths(options.get("watch_if_present")),
    exclude: options.get("exclude").strings(),
    links: options.get("links").oneOf(["refuse", "record"]),
    portable: options.get("portable").boolean(),
    env: variables(options.get("env")),
    envFiles: variables(options.get("env_files")),
    salt: options.get("salt").string(),
  };
}

function decodePaths(field: Field): string[] {
  const items = field.items();
  if (items.length > MAX_SCOPE_ITEMS) throw field.invalid("has more paths than `begin` accepts");
  const wrong = items.find((item) => !isRelativePath(item.string()));
  if (wrong) throw wrong.invalid("must be a plain path inside the workspace");
  const paths = field.strings();
  if (sortedUnique(paths).join("\0") !== paths.join("\0")) {
    throw field.invalid("must be sorted and unique");
  }
  return paths;
}

function decodeAbsolute(field: Field): string {
  if (!/^\/[^\0]{0,4095}$/.test(field.string())) throw field.invalid("must be an absolute path");
  return field.string();
}

function decodeStatement(field: Field): string {
  if (!field.string().trim()) throw field.invalid("is blank");
  return field.string();
}

function decodeTime(field: Field): string {
  const text = field.string();
  if (!/^\d{4}-\d\d-\d\dT/.test(text) || Number.isNaN(Date.parse(text))) {
    throw field.invalid("must be an ISO 8601 time");
  }
  return text;
}

/** Numbers keep their spelling, as a double would round one of twenty digits. */
function foreignKeys({ root, text }: Manifest, own: readonly string[]): Map<string, string> {
  const keys = Object.keys(root.object()).filter((key) => !own.includes(key));
  if (keys.length === 0 || root.get("complete").boolean()) return new Map();
  const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };
  const exact: Record<string, unknown> = JSON.parse(
    text,
    (_key: string, value: unknown, context?: { source?: string }) =>
      typeof value === "number" && context?.source ? rawJSON(context.source) : value,
  );
  return new Map(keys.map((key) => [key, asciiJson(exact[key], 1)]));
}
