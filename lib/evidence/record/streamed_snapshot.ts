// Versions 2 and 3 keep a snapshot in a file of its own, one JSON entry to a line, sorted by path.
// The manifest holds that file's digest.

import { hashing } from "../../core/digest.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { Hasher, Host } from "../../core/host.ts";
import { Field, malformed } from "../../core/json.ts";
import { formatCount, KIB, pastLimit } from "../../core/limits.ts";
import { byCodePoint } from "../../core/order.ts";
import { chunks, lines } from "../../core/read.ts";
import { toBytes } from "../../core/write.ts";
import type { Scope } from "../snapshot/scope.ts";
import { type Entry, MAX_ENTRIES, type Snapshot } from "../snapshot/model.ts";
import { entryDecoder } from "./fields.ts";

/** Above two paths of the system's longest, with every character escaped. */
const MAX_LINE_LENGTH = 64 * KIB;
export const RESTORE = "Restore the record from its sender or from a backup";

/** The bytes of a snapshot's file, which also pass through `hasher`. */
export function encodeStreamed(snapshot: Snapshot, hasher: Hasher): Iterable<Uint8Array> {
  return hashing(hasher, toBytes(encodeLines(snapshot)));
}

function* encodeLines(snapshot: Snapshot): Generator<string> {
  for (const { path, kind, mode, sha256, target, leadsTo, stamp } of snapshot.entries()) {
    yield `{"path":${JSON.stringify(path)},"kind":"${kind}"` +
      (mode === undefined ? "" : `,"mode":${mode}`) +
      (sha256 === undefined ? "" : `,"sha256":"${sha256}"`) +
      (target === undefined ? "" : `,"target":${JSON.stringify(target)}`) +
      (leadsTo === undefined ? "" : `,"leads_to":"${leadsTo}"`) +
      (stamp === undefined ? "" : `,"stamp":${JSON.stringify(stamp)}`) + "}\n";
  }
}

/** Opens nothing yet. Every pass reads the file again, and checks its digest at the end. */
export function streamedEntries(
  host: Host,
  path: string,
  digest: string,
  scope: Scope,
): Pick<Snapshot, "entries" | "digest"> {
  return { digest, entries: () => readEntries(host, path, digest, scope) };
}

export function requireDigest(path: string, actual: string, recorded: string): void {
  if (actual === recorded) return;
  const message = `${quote(path)} was altered: its digest is not the one in the manifest`;
  throw new WaybillError("untrusted", message, { remedy: RESTORE });
}

function* readEntries(host: Host, path: string, digest: string, scope: Scope): Generator<Entry> {
  using reader = host.open(path);
  const hasher = host.sha256(), decode = entryDecoder(scope, ["path", "stamp"]);
  let previous = "";
  for (const { text, number } of lines(hashing(hasher, chunks(reader)), path, MAX_LINE_LENGTH)) {
    if (number > MAX_ENTRIES) {
      throw pastLimit(`The number of entries in ${quote(path)}`, formatCount(MAX_ENTRIES), RESTORE);
    }
    const source = { path, line: number, remedy: RESTORE };
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      throw malformed(source, "invalid JSON");
    }
    const field = new Field(value, source);
    const entry = decode(
      field.get("path").string(),
      field,
      field.get("stamp").optional()?.string(),
    );
    if (byCodePoint(previous, entry.path) >= 0) throw malformed(source, "its path is out of order");
    previous = entry.path;
    if (number % 4096 === 0) host.progress(() => `Comparing entry ${formatCount(number)}`);
    yield entry;
  }
  requireDigest(path, hasher.digest(), digest);
}
