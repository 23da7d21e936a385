// Lays a record out as files: one manifest for version 1, and else a small one beside snapshots.

import { WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatSize, KIB, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { sha256Hex } from "../../core/digest.ts";
import { utf8 } from "../../core/text.ts";
import type { FileToWrite } from "../../core/write.ts";
import type { Environment } from "../snapshot/model.ts";
import { asciiJson } from "./fields.ts";
import { encodeFindings } from "./findings.ts";
import { encodeInline, LEAST_FILE_SIZE } from "./inline_snapshot.ts";
import {
  type EvidenceRecord,
  MANIFEST,
  MAX_MANIFEST_SIZE,
  SNAPSHOT_FILES,
  snapshotsOf,
} from "./model.ts";
import { encodeScope } from "./options.ts";
import { encodeStreamed } from "./streamed_snapshot.ts";
import { fitsVersion1, needsVersion3 } from "./version.ts";

/** Room for what `finish` adds to a manifest besides the second snapshot. */
const FINISH_ALLOWANCE = 16 * KIB;

export interface Layout {
  /** The manifest comes last. */
  files: FileToWrite[];
  /** The manifest's digest, once the files are written. */
  digest(): string;
}

/** A manifest's members, each as JSON text. */
type Members = Map<string, string>;

/**
 * @param fileCount Of the newest snapshot. It tells at once that a large one cannot be inline.
 * @param streamed Keeps the manifest small, although version 1 would do.
 */
export function layOut(
  host: Host,
  record: EvidenceRecord,
  fileCount: number,
  streamed: boolean,
): Layout {
  const snapshotFiles: FileToWrite[] = [];
  const couldBeInline = !streamed && fitsVersion1(record) &&
    fileCount * LEAST_FILE_SIZE * (record.ending ? 1 : 2) <= MAX_MANIFEST_SIZE;
  const inline = couldBeInline ? inlineManifest(record) : undefined;
  const manifest = inline === undefined
    ? streamedManifest(host, record, snapshotFiles)
    : () => inline;

  let digest = "";
  function* content(): Generator<Uint8Array> {
    const bytes = utf8(manifest());
    if (bytes.length > MAX_MANIFEST_SIZE) {
      const remedy = "Give fewer --test-results, or a shorter scope and command";
      throw pastLimit("The size of the manifest", formatSize(MAX_MANIFEST_SIZE), remedy);
    }
    digest = `sha256:${sha256Hex(host, bytes)}`;
    yield bytes;
  }
  return {
    files: [...snapshotFiles, { name: MANIFEST, content: content() }],
    digest: () => digest,
  };
}

/** `undefined` if the manifest could be too large once it is finished. */
function inlineManifest(record: EvidenceRecord): string | undefined {
  const { ending } = record;
  const before = encodeInline(record.before, MAX_MANIFEST_SIZE / (ending ? 1 : 2));
  if (!before) return undefined;
  const members = commonMembers(record, 1, ending ? undefined : before.stamps);
  members.set("before", before.json);
  if (ending) {
    const after = encodeInline(ending.after, MAX_MANIFEST_SIZE - before.json.length);
    if (!after) return undefined;
    members.set("after", after.json);
  }
  const text = formatMembers(members);
  const toCome = ending ? 0 : before.json.length + FINISH_ALLOWANCE;
  return text.length + toCome <= MAX_MANIFEST_SIZE ? text : undefined;
}

/** Adds the snapshots that are not stored yet to `files`. Call the result once they are written. */
function streamedManifest(host: Host, record: EvidenceRecord, files: FileToWrite[]): () => string {
  if (record.foreign.has("options")) {
    const message = 'The record has outgrown version 1, and version 2 needs its key "options"';
    throw new WaybillError("conflict", message, { remedy: `Rename that key in ${MANIFEST}` });
  }
  const digests = new Map<string, () => string>();
  for (const { name, snapshot } of snapshotsOf(record)) {
    const hasher = host.sha256();
    digests.set(name, () => snapshot.digest ?? hasher.digest());
    if (!snapshot.digest) files.push({ name, content: encodeStreamed(snapshot, hasher) });
  }
  const reference = (environment: Environment, watched: string, produced: string): string =>
    asciiJson({
      environment: Object.fromEntries(environment),
      sha256: digests.get(watched)?.(),
      produced_sha256: digests.get(produced)?.(),
    }, 1);
  return () => {
    const { before, producedBefore, after, producedAfter } = SNAPSHOT_FILES;
    const members = commonMembers(record, needsVersion3(record) ? 3 : 2);
    members.set("before", reference(record.before.environment, before, producedBefore));
    if (record.ending) {
      members.set("after", reference(record.ending.after.environment, after, producedAfter));
    }
    const options = { ...encodeScope(record.scope), workspace_aliases: record.roots.slice(1) };
    return formatMembers(members.set("options", asciiJson(options, 1)));
  };
}

function commonMembers(record: EvidenceRecord, version: number, stamps?: string): Members {
  const { ending } = record;
  const values = {
    record_version: version,
    complete: ending !== undefined,
    workspace: record.roots[0],
    scope: record.purpose,
    command_declared: record.command,
    watch: record.scope.watch,
    started_at: record.startedAt,
    environment_semantics: record.environmentSemantics,
    ...encodeFindings(record.findings, stamps),
    ...ending && {
      finished_at: ending.finishedAt,
      log_sha256: ending.logSha256,
      result_declared: ending.result,
    },
  };
  const members = new Map(record.foreign);
  for (const [key, value] of Object.entries(values)) members.set(key, asciiJson(value, 1));
  return members;
}

function formatMembers(members: Members): string {
  const sorted = [...members].sort(([a], [b]) => byCodePoint(a, b));
  return `{${sorted.map(([key, json]) => `\n  ${asciiJson(key)}: ${json}`).join(",")}\n}\n`;
}
