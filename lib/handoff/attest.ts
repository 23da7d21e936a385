// `handoff attest`: puts one claim into a worker's response, and leaves the rest as it is.

import { quote, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatSize, pastLimit } from "../core/limits.ts";
import { parseMarkdown } from "../core/markdown.ts";
import { join } from "../core/paths.ts";
import { readBytes } from "../core/read.ts";
import { decodeText, type Encoding, sniffEncoding, utf8 } from "../core/text.ts";
import { replaceFile } from "../core/write.ts";
import { existingFolder, RESPONSE_SUFFIX } from "./folder.ts";
import { flawOf, type ReviewMode } from "./reported/claims.ts";
import { MAX_RESPONSE_SIZE, SCOPE_KEY, scopeBlocks } from "./reported/response.ts";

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
  const fields = checkedFields(options), directory = existingFolder(host, options.dir);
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

/** Outside the one block, every byte stays: the encoding, the BOM and the line ends. */
function withClaim(bytes: Uint8Array, path: string, ref: string, claim: unknown): Uint8Array {
  const blocks = parseMarkdown(decodeText(bytes, path)), scopes = scopeBlocks(blocks, path);
  const encoding = sniffEncoding(bytes);
  const raw = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const lines = raw.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const newline = /\r\n?|\n/.exec(raw)?.[0] ?? "\n";
  const ended = (text: string): string => /(?:^\ufeff?|[\r\n])$/.test(text) ? text : text + newline;
  const format = (json: unknown, margin = ""): string =>
    JSON.stringify(json, null, 2).split("\n").map((line) => margin + line + newline).join("");

  const target = scopes.findLast(({ json, key }) => Object.hasOwn(json.get(key).object(), ref)) ??
    scopes.at(-1);
  if (target) {
    const { fence, json, key } = target;
    const updated = { ...json.object(), [key]: { ...json.get(key).object(), [ref]: claim } };
    const before = lines.slice(0, fence.line).join("");
    const after = lines.slice(fence.endLine - Number(fence.closed)).join("");
    return encode(
      before + format(updated, opening(lines[fence.line - 1]).margin) + after,
      encoding,
    );
  }

  // A fence that was never closed would swallow the new block.
  const last = blocks.at(-1);
  const open = last?.kind === "fence" && !last.closed ? opening(lines[last.line - 1]) : undefined;
  const closing = open && !open.margin.includes(">") ? open.margin + open.marker + newline : "";
  const text = ended(raw) + closing + (blocks.length > 0 ? newline : "");
  const block = `\`\`\`json${newline}${format({ [SCOPE_KEY]: { [ref]: claim } })}\`\`\`${newline}`;
  return encode(text + block, encoding);
}

/** A fence's marker, and what each of its lines must start with inside a list or a quote. */
function opening(line = ""): { margin: string; marker: string } {
  const [, lead = "", marker = "```"] = /^\ufeff?([^`~]*)(`+|~+)/.exec(line) ?? [];
  return { margin: lead.replace(/[^>\t]/g, " "), marker };
}

function encode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "utf-8") return utf8(text);
  const units = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) {
    units.setUint16(at * 2, text.charCodeAt(at), encoding === "utf-16le");
  }
  return new Uint8Array(units.buffer);
}
