// A record as an in-toto Statement v1 with the link predicate.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { decodeRecord, readManifest, requireEnding } from "./record/read.ts";
import { summarizeTests } from "./results/summary.ts";
import type { Snapshot } from "./snapshot/model.ts";

/** A file, as in-toto describes one. */
interface Resource {
  name: string;
  digest: { sha256: string };
}

/** An unsigned in-toto Statement. The files before are its materials, those after its subjects. */
export interface InTotoStatement {
  _type: "https://in-toto.io/Statement/v1";
  subject: Resource[];
  predicateType: "https://in-toto.io/attestation/link/v0.3";
  predicate: {
    name: string;
    /** Always empty: in-toto means a command that was seen to run, and waybill sees none. */
    command: string[];
    materials: Resource[];
    /** `declared` has the caller's claims, and `observed` what waybill saw. */
    byproducts: Record<"declared" | "observed", Record<string, unknown>>;
    environment: Record<string, unknown>;
  };
}

/** Reads the record alone. Whether it still applies to a workspace is for `inspect` to say. */
export function exportStatement(host: Host, options: { record: string }): InTotoStatement {
  const record = decodeRecord(host, readManifest(host, options.record));
  const { after, produced, result, finishedAt, logSha256 } = requireEnding(record, options.record);
  const subject = [...resources(after), ...produced ? resources(produced) : []];
  if (subject.length === 0) {
    const message = `The record ${quote(options.record)} holds no file, and a Statement needs one`;
    throw new WaybillError("unsupported", message, {
      remedy: "Export a record that watches files",
    });
  }
  const { tests, follows, log_tail } = record.findings;
  return {
    _type: "https://in-toto.io/Statement/v1",
    subject,
    predicateType: "https://in-toto.io/attestation/link/v0.3",
    predicate: {
      name: record.purpose,
      command: [],
      materials: resources(record.before),
      byproducts: {
        declared: { command: record.command, scope: record.purpose, ...result },
        observed: {
          record_digest: record.digest,
          watch: record.scope.watch,
          exclude: record.scope.exclude,
          started_at: record.startedAt,
          finished_at: finishedAt,
          log_sha256: logSha256,
          ...log_tail && { log_tail },
          ...follows && { follows },
          ...tests && { tests: summarizeTests(tests) },
        },
      },
      environment: {
        semantics: record.environmentSemantics,
        before: Object.fromEntries(record.before.environment),
        after: Object.fromEntries(after.environment),
      },
    },
  };
}

function resources(snapshot: Snapshot): Resource[] {
  const found: Resource[] = [];
  for (const { path, sha256 } of snapshot.entries()) {
    if (sha256) found.push({ name: path, digest: { sha256 } });
  }
  return found;
}
