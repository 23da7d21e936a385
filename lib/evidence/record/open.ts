// The frame of every operation on a stored record: any typed failure becomes an incomplete report
// that keeps what was known by then.

import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Field } from "../../core/json.ts";
import type { StoredRecord } from "./model.ts";
import { decodeRecord, decodeResult, readManifest } from "./read.ts";
import { reasonsFor } from "../snapshot/refusal.ts";
import { type EvidenceReport, incomplete, type Known } from "../judge/report.ts";

/** @param expect The only digest that the manifest may have. */
export async function withRecord(
  host: Host,
  { record: folder, expect }: { record: string; expect?: string },
  operation: (record: StoredRecord) => Promise<EvidenceReport>,
): Promise<EvidenceReport> {
  let known: Known = { declared: {} };
  // A function of its own, so that the parsed manifest is freed before the scan.
  const open = (): StoredRecord => {
    const manifest = readManifest(host, folder);
    known = { ...salvage(manifest.root), digest: manifest.digest };
    if (expect !== undefined) requireExpected(manifest.digest, expect);
    return decodeRecord(host, manifest);
  };
  try {
    return await operation(open());
  } catch (error) {
    return incomplete(known, reasonsFor(error));
  }
}

/** Whether `expect` spells this digest, with or without its prefix. */
export function isExpected(digest: string, expect: string): boolean {
  return digest === `sha256:${expect.trim().toLowerCase().replace(/^sha256:/, "")}`;
}

function requireExpected(digest: string, expect: string): void {
  if (isExpected(digest, expect)) return;
  const message = `The record's digest is ${digest}, not the expected ${quote(expect)}`;
  throw new WaybillError("untrusted", message, {
    remedy: "Expect the whole digest that `finish` printed. If you did, this is another record, " +
      "or it was edited: get it again from its sender",
  });
}

/** Reads each claim on its own, so that damage elsewhere does not hide it. */
function salvage(root: Field): Known {
  const take = <T>(decode: () => T): T | undefined => {
    const value = attempt(decode);
    return value instanceof WaybillError ? undefined : value;
  };
  const command = take(() => root.get("command_declared").string());
  const scope = take(() => root.get("scope").string());
  return {
    declared: {
      ...command !== undefined && { command },
      ...scope !== undefined && { scope },
      ...take(() => decodeResult(root.get("result_declared"))),
    },
    watch: take(() => root.get("watch").strings()),
    exclude: take(() => root.get("options").get("exclude").strings()),
  };
}
