// Streams the records of a transcript.

import { quote } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { formatSize, MIB, pastLimit } from "../core/limits.ts";
import { chunks, type Line, lines } from "../core/read.ts";
import type { TranscriptRecord } from "./calls.ts";
import { type Json, parseObject } from "./fields.ts";

const MAX_RECORD_SIZE = 64 * MIB;
/** No host delivers a line of text this long. */
const MAX_BASE64_RUN = MIB / 2;
const BASE64 = Array.from(
  { length: 256 },
  (_, byte) => /[A-Za-z\d+/]/.test(String.fromCharCode(byte)),
);

/** Each line that is not blank or, where the file is one JSON object over many lines, its parts. */
export function* recordsOf(host: Host, path: string): Generator<TranscriptRecord> {
  using reader = host.open(path);
  let document: DocumentSplitter | undefined, isFirst = true;
  for (const line of lines(withoutMedia(chunks(reader)), path, MAX_RECORD_SIZE)) {
    if (!/\S/.test(line.text)) continue;
    if (isFirst && line.text.trim() === "{") document = new DocumentSplitter(path);
    isFirst = false;
    for (const text of document?.split(line) ?? [line.text]) {
      yield { text, json: parseObject(text) };
    }
  }
  const rest = document?.rest();
  if (rest) yield { text: rest };
}

/** Drops the middle of each very long run of base64, which is an image and often most of a file. */
function* withoutMedia(source: Iterable<Uint8Array>): Generator<Uint8Array> {
  let run = 0;
  for (const chunk of source) {
    run = isBase64(chunk) ? run + chunk.length : 0;
    if (run <= MAX_BASE64_RUN) yield chunk;
  }
}

function isBase64(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at++) if (!BASE64[bytes[at] ?? 0]) return false;
  return true;
}

/**
 * Splits an indented JSON object, as Gemini CLI wrote before 0.39, without holding all of it.
 * What names the session becomes a record, and so does each item of `messages`.
 */
class DocumentSplitter {
  private readonly header: Json = {};
  private depth = 0;
  private inMessages = false;
  private item = "";

  constructor(private readonly path: string) {}

  *split({ text, number }: Line): Generator<string> {
    if (this.depth === 1) {
      const [, key, value] = /^\s*"(\w+)"\s*:\s*(?:"([^"]{0,1000})")?/.exec(text) ?? [];
      this.inMessages = key === "messages";
      if (key === "messages" || key === "sessionId" || key === "kind") {
        this.header[key] = value ?? [];
        yield JSON.stringify(this.header);
      }
    }
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const char = text[at];
      if (char === '"') {
        for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") at++;
      } else if (char === "{" || char === "[") {
        if (++this.depth === 3) start = at;
      } else if ((char === "}" || char === "]") && --this.depth === 2 && this.inMessages) {
        yield this.item + text.slice(start, at + 1);
        this.item = "";
      }
    }
    if (this.depth > 2 && this.inMessages) this.item += text.slice(start).trimStart();
    if (this.item.length <= MAX_RECORD_SIZE) return;
    const subject = `The message at line ${number} of ${quote(this.path)}`;
    const remedy = "Check that it is the file that you meant";
    throw pastLimit(subject, formatSize(MAX_RECORD_SIZE), remedy);
  }

  /** A message that the end of the file cut short. */
  rest(): string {
    return this.item;
  }
}
