// Streams the records of a transcript, and tells which host wrote it.

import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { formatSize, MIB, pastLimit } from "../../core/limits.ts";
import { chunks, type Line, lines } from "../../core/read.ts";
import { type Adapter, type HostName, parseObject, type TranscriptRecord } from "./adapter.ts";
import { CLAUDE_CODE } from "./claude_code.ts";
import { CODEX } from "./codex.ts";
import { GEMINI } from "./gemini.ts";
import { STRACE } from "./strace.ts";

const MAX_RECORD_SIZE = 64 * MIB;

const ADAPTERS: readonly [HostName, Adapter][] = [
  ["claude-code", CLAUDE_CODE],
  ["codex", CODEX],
  ["gemini", GEMINI],
  ["strace", STRACE],
];

const COMPRESSIONS = [
  { magic: [0x28, 0xb5, 0x2f, 0xfd], command: "zstd -d" },
  { magic: [0x1f, 0x8b], command: "gunzip -k" },
];

export interface Detected {
  name: HostName;
  adapter: Adapter;
  /** The first record that showed the host, which stays the same as the transcript grows. */
  opening: string;
}

/** @throws Unless a record is that of a known host, and of the one `expected` if that is given. */
export function detectHost(host: Host, path: string, expected?: HostName): Detected {
  refuseCompressed(host, path);
  let other: HostName | undefined;
  for (const record of recordsOf(host, path)) {
    for (const [name, adapter] of ADAPTERS) {
      if (!adapter.recognises(record)) continue;
      if (name === (expected ?? name)) return { name, adapter, opening: record.text };
      other ??= name;
    }
  }
  const hosts = expected ?? "claude-code, codex, gemini or strace";
  throw new WaybillError("unsupported", `${quote(path)} is no transcript of ${hosts}`, {
    remedy: other
      ? `It looks like ${other}: leave --host out`
      : "Name the host's own session file as it was written: one JSON object on each line, ended by LF or CRLF",
  });
}

function refuseCompressed(host: Host, path: string): void {
  using reader = host.open(path);
  const start = new Uint8Array(4);
  reader.read(start);
  const found = COMPRESSIONS.find(({ magic }) => magic.every((byte, at) => byte === start[at]));
  if (!found) return;
  throw new WaybillError("unsupported", `Cannot read ${quote(path)}: it is compressed`, {
    remedy: `Unpack it with \`${found.command}\` first`,
  });
}

/** Each line that is not blank or, where the file is one JSON object over many lines, its parts. */
export function* recordsOf(host: Host, path: string): Generator<TranscriptRecord> {
  using reader = host.open(path);
  let document: DocumentSplitter | null | undefined;
  for (const line of lines(chunks(reader), path, MAX_RECORD_SIZE)) {
    if (!/\S/.test(line.text)) continue;
    if (document === undefined) {
      document = /^\s*\{\s*$/.test(line.text) ? new DocumentSplitter(path) : null;
    }
    for (const text of document?.split(line) ?? [line.text]) {
      yield { text, json: parseObject(text) };
    }
  }
  const rest = document?.rest();
  if (rest) yield { text: rest };
}

/**
 * Splits an indented JSON object, as Gemini CLI wrote before 0.39, without holding all of it.
 * Each string member becomes a record, and so does each item of `messages`.
 */
class DocumentSplitter {
  private depth = 0;
  private inMessages = false;
  private item = "";

  constructor(private readonly path: string) {}

  *split({ text, number }: Line): Generator<string> {
    if (this.depth === 1) {
      this.inMessages = /^\s*"messages"/.test(text);
      if (/^\s*"(?:sessionId|kind)"/.test(text)) {
        yield `{${text.trim().replace(/,$/, "")},"messages":[]}`;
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
    throw pastLimit(
      subject,
      formatSize(MAX_RECORD_SIZE),
      "Check that it is the file that you meant",
    );
  }

  /** A message that the end of the file cut short. */
  rest(): string {
    return this.item;
  }
}
