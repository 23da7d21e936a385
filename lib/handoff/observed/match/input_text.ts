// The lines of an input, and of output, in the form in which they are compared.

import { encodingOf } from "../../../core/text.ts";

export interface InputText {
  /** As `trimmedLines` gives them. */
  lines: readonly string[];
  /** No newline ends it, so whatever is printed next joins its last line. */
  endsOpen: boolean;
  isBinary: boolean;
  digest: string;
  size: number;
}

// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;

/** Lines are compared without their colours and the white space at their ends, which hosts drop. */
export function trimmed(line: string): string {
  return (line.includes("\x1b") ? line.replace(COLOUR, "") : line).trim();
}

export function trimmedLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  lines.forEach((line, at) => lines[at] = trimmed(line));
  return lines;
}

export function decodeInput(bytes: Uint8Array, sha256: string): InputText {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  const lines = trimmedLines(text);
  return {
    digest: `sha256:${sha256}`,
    size: bytes.length,
    lines,
    endsOpen: !text.endsWith("\n"),
    isBinary: isBinary(text),
  };
}

/** A PDF may be all ASCII, and a log may hold a stray zero byte. */
function isBinary(text: string): boolean {
  if (text.startsWith("%PDF-")) return true;
  return text.includes("\0") && text.replace(/[^\0\ufffd]+/g, "").length > text.length / 20;
}
