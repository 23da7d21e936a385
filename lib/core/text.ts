// Text as people save it: with or without a BOM, in UTF-8 or UTF-16, with any line ends.

import { quote, WaybillError } from "./errors.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const encoder = new TextEncoder();

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/**
 * Tells the encoding from a file's first bytes.
 *
 * UTF-16 without a BOM is known by its zero bytes, so only where the text starts in Latin script.
 */
export function sniffEncoding(start: Uint8Array): Encoding {
  const [a, b, c, d] = start;
  if (a === 0xff && b === 0xfe) return "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  if (a && b === 0 && c && d === 0) return "utf-16le";
  if (a === 0 && b && c === 0 && d) return "utf-16be";
  return "utf-8";
}

/**
 * Decodes a whole file, drops its BOM and turns every line end into `\n`.
 *
 * @param path Names the file in errors.
 * @throws When the bytes are not text, or are in a legacy encoding, which would be a guess.
 */
export function decodeText(bytes: Uint8Array, path: string): string {
  const encoding = sniffEncoding(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  const refuse = (at: number, cause: string): WaybillError =>
    new WaybillError(
      "malformed",
      `Cannot read ${quote(path)}, line ${lineAt(text, at)}: ${cause}`,
      {
        remedy: "Save the file as UTF-8 text",
      },
    );
  if (text.includes("\ufffd") && !isValid(bytes, encoding)) {
    throw refuse(text.indexOf("\ufffd"), `its encoding is not valid ${encoding.toUpperCase()}`);
  }
  if (text.includes("\0")) {
    throw refuse(text.indexOf("\0"), "it holds a zero byte, so it is binary or in UTF-32 encoding");
  }
  return text.replace(/\r\n?/g, "\n");
}

function isValid(bytes: Uint8Array, encoding: Encoding): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** The line, counted from 1, that holds `offset`. Linear in `offset`: for errors, not for loops. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
