// What each kind of item tells the formats that treat all kinds alike.

import { isWithin, relative, resolve } from "../core/paths.ts";

/** All its text is unescaped. */
export interface Row {
  /** Stable within the item's kind. */
  rule: string;
  /** What the rule stands for, where it has a sentence of its own. */
  about?: string;
  level: "error" | "warning" | "note";
  /** The file, variable, test, skill or input concerned. */
  subject?: string;
  message: string;
  /** A file to point at: absolute, or relative to the report's directory. */
  file?: string;
  line?: number;
  excerpt?: string;
}

/** The pieces of a headline. Those that are not text are left out. */
export type Parts = (string | false | undefined)[];

export function incomplete(message: string, file?: string): Row {
  return { rule: "incomplete", level: "error", message, file };
}

/** A path relative to `directory` if it lies there, and else absolute. */
export function shortPath(path: string, directory: string): string {
  const absolute = resolve(directory, path);
  return isWithin(directory, absolute) ? relative(directory, absolute) : absolute;
}

/** `FILE:LINE`, for a row that has a line. */
export function placeOf({ file, line }: Row, directory: string): string | undefined {
  return file && line ? `${shortPath(file, directory)}:${line}` : undefined;
}
