// Puts one claim into the bytes of a response.

import { parseMarkdown } from "../../core/markdown.ts";
import { decodeText, type Encoding, encodingOf, utf8 } from "../../core/text.ts";
import { SCOPE_KEY, scopeBlocks } from "./response.ts";

/** Outside the one block, every byte stays: the encoding, the BOM and the line ends. */
export function withClaim(
  bytes: Uint8Array,
  path: string,
  ref: string,
  claim: unknown,
): Uint8Array {
  const blocks = parseMarkdown(decodeText(bytes, path));
  const scopes = scopeBlocks(blocks, path);
  const encoding = encodingOf(bytes);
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
    const { margin } = opening(lines[fence.line - 1]);
    return encode(before + format(updated, margin) + after, encoding);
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
