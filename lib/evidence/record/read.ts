// Reads a record of any version, and validates every field.

import { sha256Hex } from "../../core/digest.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, parseJson } from "../../core/json.ts";
import { join, normalize, resolve } from "../../core/paths.ts";
import { chunks, readBytes } from "../../core/read.ts";
import { decodeText } from "../../core/text.ts";
import { plainScope, producedScope } from "../snapshot/scope.ts";
import type { Snapshot } from "../snapshot/model.ts";
import type { Roots } from "../snapshot/workspace.ts";
import { asciiJson, decodeEnvironment } from "./fields.ts";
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
  SNAPSHOT_FILES,
  snapshotsOf,
  type StoredRecord,
} from "./model.ts";
import { decodePaths, decodeScope } from "./options.ts";
import { requireDigest, RESTORE, streamedEntries } from "./streamed_snapshot.ts";
import { NEWEST_VERSION } from "./version.ts";

/** The keys of a version 1 manifest. Later versions add `options`. */
const OWN_KEYS: readonly string[] = [
  ...["record_version", "complete", "workspace", "scope", "command_declared", "watch"],
  ...["started_at", "before", "environment_semantics", "waybill", "waybill_git"],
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
  const record = decodeManifest(host, manifest), { ending, version } = record;
  const part = (name: string): string => requirePart(host, join(normalize(manifest.folder), name));
  for (const { name, snapshot } of snapshotsOf(record)) {
    if (snapshot.digest === undefined) continue;
    const path = part(name);
    using reader = host.open(path);
    requireDigest(path, sha256Hex(host, chunks(reader)), snapshot.digest);
  }
  if (!ending) return record;
  const log = part(LOG), bytes = readBytes(host, log, MAX_LOG_SIZE);
  requireDigest(log, sha256Hex(host, bytes), ending.logSha256);
  if (version < 3 && ending.result.log_source === null && bytes.length > 0) {
    throw manifest.root.get("result_declared")
      .invalid("names no log, but the stored one is not empty");
  }
  return record;
}

/** Decodes a record from its manifest alone. Its other files may be missing or altered. */
export function decodeManifest(host: Host, manifest: Manifest): StoredRecord {
  const { root, digest } = manifest, folder = normalize(manifest.folder);
  const version = root.get("record_version").version("evidence record", NEWEST_VERSION);
  const options = version === 1 ? undefined : root.get("options");
  const watch = decodePaths(root.get("watch"));
  if (watch.length === 0) throw root.get("watch").invalid("is empty");
  const scope = options ? decodeScope(options, watch, version) : plainScope(watch);
  const roots: Roots = [
    decodeAbsolute(root.get("workspace")),
    ...options?.get("workspace_aliases").items().map(decodeAbsolute) ?? [],
  ];
  const stamps = root.get("waybill").optional()?.get("stamps").optional()?.string();

  const snapshot = (side: "before" | "after"): Snapshot => {
    const field = root.get(side);
    if (!options) return decodeInline(field, scope, roots, side === "before" ? stamps : undefined);
    const path = join(folder, SNAPSHOT_FILES[side]);
    return {
      roots,
      environment: decodeEnvironment(field.get("environment"), scope),
      ...streamedEntries(host, path, field.get("sha256").sha256(), scope),
    };
  };
  const produced = (side: "before" | "after", name: string): Snapshot => {
    const digest = root.get(side).get("produced_sha256").sha256();
    const entries = streamedEntries(host, join(folder, name), digest, producedScope(scope));
    return { roots, environment: new Map(), ...entries };
  };
  const ending = (): Ending => ({
    after: snapshot("after"),
    produced: scope.produced && produced("after", SNAPSHOT_FILES.producedAfter),
    finishedAt: decodeTime(root.get("finished_at")),
    logSha256: root.get("log_sha256").sha256(),
    result: decodeResult(root.get("result_declared"), version),
  });
  return {
    version,
    digest,
    roots,
    scope,
    purpose: decodeStatement(root.get("scope")),
    command: decodeStatement(root.get("command_declared")),
    startedAt: decodeTime(root.get("started_at")),
    environmentSemantics: root.get("environment_semantics").string(),
    before: snapshot("before"),
    producedBefore: scope.produced?.inherited.length
      ? produced("before", SNAPSHOT_FILES.producedBefore)
      : undefined,
    ending: root.get("complete").boolean() ? ending() : undefined,
    findings: decodeFindings(root),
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

/** A finished record, with the absolute path of its folder. */
export type Finished = StoredRecord & { folder: string; ending: Ending };

export function readFinished(host: Host, folder: string): Finished {
  const record = decodeRecord(host, readManifest(host, folder));
  return { ...record, folder: resolve(host.cwd(), folder), ending: requireEnding(record, folder) };
}

/** The names of the files that make up a record. Others in its folder are no part of it. */
export function recordFiles(record: StoredRecord): string[] {
  return [
    COLCON_IGNORE,
    MANIFEST,
    ...record.ending ? [LOG] : [],
    ...record.version === 1 ? [] : snapshotsOf(record).map(({ name }) => name),
  ];
}

export function decodeResult(field: Field, version = NEWEST_VERSION): DeclaredResult {
  const result = decodeOutcome(field), source = field.get("log_source");
  if (version < 3 && result.outcome === "unknown") {
    throw field.get("outcome").invalid(`cannot be "unknown" in version ${version}`);
  }
  const hasNoLog = source.value === null && (version >= 3 || result.outcome !== "exited");
  return { ...result, log_source: hasNoLog ? null : decodeAbsolute(source) };
}

function requirePart(host: Host, path: string): string {
  if (host.lstat(path)) return path;
  throw new WaybillError("not-found", `The record's file ${quote(path)} is missing`, {
    remedy: `${RESTORE}. A .gitignore may have kept it out of version control`,
  });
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
