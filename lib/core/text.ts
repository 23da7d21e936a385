// Text as people save it: with or without a BOM, in UTF-8 or UTF-16, with any line ends.

import { quote, WaybillError } from "./errors.ts";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const encoder = new TextEncoder();

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/**
 * The encoding that a file's BOM names. Nothing is guessed: without one it is UTF-8.
 *
 * The platform's one reader that honours a BOM, `FileReader`, neither streams nor is synchronous.
 */
export function encodingOf([a, b]: Uint8Array): Encoding {
  return a === 0xff && b === 0xfe ? "utf-16le" : a === 0xfe && b === 0xff ? "utf-16be" : "utf-8";
}

/** A whole file without its BOM, and with `\n` for every line end. Invalid bytes become U+FFFD. */
export function decodeAny(bytes: Uint8Array, options?: TextDecoderOptions): string {
  return new TextDecoder(encodingOf(bytes), options).decode(bytes).replace(/\r\n?/g, "\n");
}

/**
 * As `decodeAny`, but refuses what is not text, or is in a legacy encoding.
 *
 * @param path Names the file in errors.
 */
export function decodeText(bytes: Uint8Array, path: string): string {
  const refuse = (text: string, culprit: string, cause: string): WaybillError => {
    const place = `${quote(path)}, line ${lineAt(text, text.indexOf(culprit))}`;
    const remedy = "Save the file as UTF-8 text";
    return new WaybillError("malformed", `Cannot read ${place}: ${cause}`, { remedy });
  };
  let text: string;
  try {
    text = decodeAny(bytes, { fatal: true });
  } catch {
    const cause = `its encoding is not valid ${encodingOf(bytes).toUpperCase()}`;
    throw refuse(decodeAny(bytes), "\ufffd", cause);
  }
  if (!text.includes("\0")) return text;
  const cause =
    "it holds a zero byte, so it is binary, or its encoding is UTF-32, or UTF-16 with no BOM";
  throw refuse(text, "\0", cause);
}

/** The line, counted from 1, that holds `offset`. Linear in `offset`: for errors, not for loops. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
