// Reads a worker's responses: the claims in their JSON blocks, and the files that they cite.

import { sha256Hex } from "../../core/digest.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, isObject, parseJson } from "../../core/json.ts";
import { MIB } from "../../core/limits.ts";
import { type Block, type Fence, parseMarkdown } from "../../core/markdown.ts";
import { parseMoment } from "../../core/moment.ts";
import { join } from "../../core/paths.ts";
import { readBytes } from "../../core/read.ts";
import { decodeAny, decodeText } from "../../core/text.ts";
import { responseNames } from "../folder.ts";
import { type Citation, citationsIn } from "./citations.ts";
import { type Claim, fieldsOf, flawOf } from "./claims.ts";

export const MAX_RESPONSE_SIZE = 16 * MIB;
export const SCOPE_KEY = "reported_review_scope";
/** The usual key comes last, so that it wins in a block that has both. */
const SCOPE_KEYS = ["review_scope", SCOPE_KEY];

export interface Response {
  name: string;
  /** Of its text, whatever the encoding and the line ends. */
  digest: string;
  claims: Claim[];
  citations: Citation[];
}

/** One review scope, in the fenced block that holds it. */
interface ScopeBlock {
  fence: Fence;
  json: Field;
  key: string;
}

/** @param isFreeText The worker was asked for no claim, so only a whole and valid one counts. */
export function readResponses(host: Host, directory: string, isFreeText: boolean): Response[] {
  return responseNames(host, directory).map((name) => {
    const path = join(directory, name);
    const bytes = readBytes(host, path, MAX_RESPONSE_SIZE);
    const text = isFreeText ? decodeAny(bytes).replace(/\r\n?/g, "\n") : decodeText(bytes, path);
    const blocks = parseMarkdown(text);
    const digest = `sha256:${sha256Hex(host, text)}`;
    const claims = (isFreeText ? wholeScopeBlocks : scopeBlocks)(blocks, path)
      .flatMap(({ json, key }) => json.get(key).members())
      .map(([key, entry]): Claim => {
        const fields = fieldsOf(entry.value);
        const moment = parseMoment(fields.attested_at);
        return { key, fields, moment, response: name, responseDigest: digest };
      });
    return isFreeText
      ? { name, digest, claims: claims.filter(({ fields }) => !flawOf(fields)), citations: [] }
      : { name, digest, claims, citations: citationsIn(blocks) };
  });
}

function wholeScopeBlocks(blocks: readonly Block[], path: string): ScopeBlock[] {
  return blocks.flatMap((block) => {
    const scopes = attempt(() => scopeBlocks([block], path));
    return scopes instanceof WaybillError ? [] : scopes;
  });
}

/** @throws For a block that names a review scope but cannot be parsed. Other JSON may be broken. */
export function scopeBlocks(blocks: readonly Block[], path: string): ScopeBlock[] {
  return blocks.flatMap((fence) => {
    if (fence.kind !== "fence" || !holdsScope(fence)) return [];
    const remedy = "Have the worker repair the JSON block of its response";
    const json = parseJson(fence.text, { path, line: fence.line + 1, remedy });
    if (!isObject(json.value)) return [];
    const keys = SCOPE_KEYS.filter((key) => json.get(key).optional()?.object());
    return keys.map((key) => ({ fence, json, key }));
  });
}

function holdsScope({ language, text }: Fence): boolean {
  const isJson = /^json[c5]?$/.test(language) || (language === "" && /^\s*\{/.test(text));
  return isJson && /review_scope["'”’]?[ \t]*(?::|$)/m.test(text);
}
