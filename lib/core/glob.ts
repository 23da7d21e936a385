// Globs over `/`-separated paths: `*`, `?`, `[a-z]`, `[!a-z]`, `\` escapes and `**` segments.
// Matching keeps one point to resume from, so it never backtracks without bound.

import { quote } from "./errors.ts";
import { formatCount, pastLimit } from "./limits.ts";

const MAX_GLOB_LENGTH = 1024;

/** POSIX's classes in ASCII, each as the first and last characters of its ranges. */
const CLASSES = new Map(
  Object.entries({
    alnum: "09AZaz",
    alpha: "AZaz",
    blank: "\t\t  ",
    cntrl: "\0\x1f\x7f\x7f",
    digit: "09",
    graph: "!~",
    lower: "az",
    print: " ~",
    punct: "!/:@[`{~",
    space: "\t\r  ",
    upper: "AZ",
    xdigit: "09AFaf",
  }),
);

/** Stands for any run of items: `*` among characters, `**` among segments. */
const ANY_RUN = Symbol("any run");
type Pattern<T> = readonly (typeof ANY_RUN | ((item: T) => boolean))[];

/**
 * Compiles a glob that must match a whole, normalised path.
 *
 * `*` matches names that start with a dot too. A final `**` matches what is inside a folder, not
 * the folder itself. A leading `./` is dropped.
 */
export function compileGlob(glob: string): (path: string) => boolean {
  if (glob.length > MAX_GLOB_LENGTH) {
    const subject = `The length of the glob ${quote(`${glob.slice(0, 40)}…`)}`;
    throw pastLimit(subject, `${formatCount(MAX_GLOB_LENGTH)} characters`, "Use a shorter one");
  }
  const segments = glob.split("/").filter((segment) => segment !== ".");
  if (segments.at(-1) === "**") segments.push("*");
  const pattern = segments.map((segment) => segment === "**" ? ANY_RUN : compileWildcard(segment));
  return (path) => matches(pattern, path.split("/").filter((segment) => segment !== "."));
}

/** Compiles a glob for one name, in which `/` is an ordinary character. */
export function compileWildcard(glob: string): (name: string) => boolean {
  if (!/[*?[\\]/.test(glob)) return (name) => name === glob;
  // Most lines of an ignore file are like `*.log`, and each is tried on every file.
  const ending = /^\*([^*?[\\]*)$/.exec(glob)?.[1];
  if (ending !== undefined) return (name) => name.endsWith(ending);
  const chars = [...glob];
  const lastBracket = chars.lastIndexOf("]");
  const pattern: Pattern<string>[number][] = [];
  for (let at = 0; at < chars.length; at++) {
    const char = chars[at];
    const set = char === "[" && at < lastBracket ? readSet(chars, at + 1) : undefined;
    if (set) {
      pattern.push(set.has);
      at = set.end;
    } else if (char === "*") pattern.push(ANY_RUN);
    else if (char === "?") pattern.push(() => true);
    else {
      const literal = char === "\\" && at + 1 < chars.length ? chars[++at] : char;
      pattern.push((other) => other === literal);
    }
  }
  return (name) => matches(pattern, /[\ud800-\udbff]/.test(name) ? [...name] : name);
}

/** Reads a bracket expression whose `[` is before `start`. Without its `]`, that `[` is literal. */
function readSet(
  chars: readonly string[],
  start: number,
): { has: (char: string) => boolean; end: number } | undefined {
  const negated = chars[start] === "!" || chars[start] === "^";
  const first = negated ? start + 1 : start;
  const ranges: [low: number, high: number][] = [];
  const point = (char = ""): number => char.codePointAt(0) ?? -1;
  for (let at = first; at < chars.length; at++) {
    if (chars[at] === "]" && at > first) {
      const has = (char: string): boolean =>
        ranges.some(([low, high]) => point(char) >= low && point(char) <= high) !== negated;
      return { has, end: at };
    }
    const [named = "", name = ""] = /^\[:(\w+):\]/.exec(chars.slice(at, at + 10).join("")) ?? [];
    const bounds = CLASSES.get(name);
    if (bounds) {
      for (let pair = 0; pair < bounds.length; pair += 2) {
        ranges.push([point(bounds[pair]), point(bounds[pair + 1])]);
      }
      at += named.length - 1;
      continue;
    }
    if (chars[at] === "\\") at++;
    const low = point(chars[at]);
    if (chars[at + 1] === "-" && chars[at + 2] !== "]") at += chars[at + 2] === "\\" ? 3 : 2;
    // As in git, a range that runs backwards still holds its first character.
    ranges.push([low, Math.max(low, point(chars[at]))]);
  }
  return undefined;
}

function matches<T>(pattern: Pattern<T>, items: ArrayLike<T>): boolean {
  let step = 0, lastRun = -1, resume = 0;
  for (let at = 0; at < items.length;) {
    const test = pattern[step];
    if (test === ANY_RUN) {
      lastRun = step++;
      resume = at;
    } else if (test?.(items[at] as T)) {
      step++;
      at++;
    } else if (lastRun >= 0) {
      step = lastRun + 1;
      at = ++resume;
    } else return false;
  }
  while (pattern[step] === ANY_RUN) step++;
  return step === pattern.length;
}
