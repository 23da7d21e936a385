// `handoff attest`: puts one claim into a worker's response, and leaves the rest as it is.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatSize, pastLimit } from "../core/limits.ts";
import { join } from "../core/paths.ts";
import { readBytes } from "../core/read.ts";
import { utf8 } from "../core/text.ts";
import { replaceFile } from "../core/write.ts";
import { RESPONSE_SUFFIX, writableFolder } from "./folder.ts";
import { flawOf, type ReviewMode } from "./reported/claims.ts";
import { withClaim } from "./reported/edit.ts";
import { MAX_RESPONSE_SIZE } from "./reported/response.ts";

/** One claim about one input. */
export interface AttestOptions {
  /** The delegation folder. */
  dir: string;
  /** Names the response, `ID-response.md`. */
  id: string;
  /** The input's ref or path. It need not have been supplied. */
  input: string;
  /** How far it was reviewed. */
  mode: ReviewMode;
  /** For `partial`: what was read, such as `lines 45-130`. */
  scope?: string;
  /** For `not_read`: why. */
  reason?: string;
  /** For `integrity_check_only`: whether the digest held. */
  hashVerified?: boolean;
  /** For `reused_prior`: the `handoff_id` under which this version was reviewed. */
  prior?: string;
}

/** A claim that was stored. */
export interface Attestation {
  /** The path of the response. */
  response: string;
  /** The input, as it was named. */
  ref: string;
  /** The entry, as it stands in the response. */
  claim: Record<string, unknown>;
}

const FLAGS: Partial<Record<ReviewMode, string>> = {
  partial: "--scope",
  integrity_check_only: "--hash-verified true or --hash-verified false",
  reused_prior: "--prior",
  not_read: "--reason",
};

/** Adds or replaces the entry for one input, under the folder's lock. */
export function attest(host: Host, options: AttestOptions): Attestation {
  const fields = checkedFields(options);
  const directory = writableFolder(host, options.dir);
  const response = join(directory, options.id + RESPONSE_SUFFIX);
  return host.withLock(directory, () => {
    const claim = { ...fields, attested_at: host.now().toISOString() };
    const old = host.lstat(response) ? readBytes(host, response, MAX_RESPONSE_SIZE) : utf8("");
    const content = withClaim(old, response, options.input, claim);
    if (content.length > MAX_RESPONSE_SIZE) {
      const subject = `With this claim, the size of ${quote(response)}`;
      throw pastLimit(subject, formatSize(MAX_RESPONSE_SIZE), "Attest under another --id");
    }
    replaceFile(host, response, content);
    return { response, ref: options.input, claim };
  });
}

function checkedFields(options: AttestOptions): Record<string, unknown> {
  const refuse = (message: string, remedy: string): WaybillError =>
    new WaybillError("usage", message, { remedy });
  if (!/^[^./\0][^/\0]*$/.test(options.id)) {
    throw refuse(`--id ${quote(options.id)} cannot start a file's name`, "Use a word such as r1");
  }
  if (!options.input.trim()) throw refuse("--input is empty", "Give the input's ref or path");
  const { mode, scope, reason, hashVerified, prior } = options;
  const given = { mode, scope, reason, hash_verified: hashVerified, prior_handoff_id: prior };
  const flaw = flawOf(given);
  if (flaw) throw refuse(`Cannot attest ${quote(options.input)}: ${flaw}`, `Add ${FLAGS[mode]}`);
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}
