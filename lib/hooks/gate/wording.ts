// A reason goes into a model's context, so it is short, and users' text in it is quoted.

import { quote } from "../../core/errors.ts";
import { formatCount } from "../../core/limits.ts";

const MAX_NAMES = 5;
const MAX_TEXT_LENGTH = 200;

export function clipped(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
}

export function someOf(names: Iterable<string>): string {
  const all = [...new Set(names)], rest = all.length - MAX_NAMES;
  const shown = all.slice(0, MAX_NAMES).map((name) => quote(clipped(name))).join(", ");
  return rest > 0 ? `${shown} and ${formatCount(rest)} more` : shown;
}
