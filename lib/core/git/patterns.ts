// The patterns of ignore and attributes files, and the ignore rules of one working tree.

import { isBroken, trimSpaces } from "../excludes.ts";
import { compileGlob, compileWildcard } from "../glob.ts";
import { basename, dirname, isPlainRelative } from "../paths.ts";
import { utf8 } from "../text.ts";

/** Three or more that make up a whole segment mean the same as two. */
const RUN_OF_STARS = /(?<=^|\/)\*{3,}(?=\/|$)/g;

/** A path as patterns see it, from the folder of the file that holds them. */
export interface Candidate {
  path: string;
  name: string;
  isDirectory: boolean;
}

export type Matcher = (candidate: Candidate) => boolean;

/** One character for each byte, as git matches bytes: a `?` stands for half of an `é`. */
function spell(text: string, ignoreCase: boolean): string {
  const cased = ignoreCase ? text.toLowerCase() : text;
  if (/^[ -~]*$/.test(cased)) return cased;
  return Array.from(utf8(cased), (byte) => String.fromCharCode(byte)).join("");
}

export function candidateOf(path: string, isDirectory: boolean, ignoreCase: boolean): Candidate {
  const spelled = spell(path, ignoreCase);
  return { path: spelled, name: basename(spelled), isDirectory };
}

/** A pattern with no `/` but a last one matches a name at any depth. A last one asks for a folder. */
export function compilePattern(pattern: string, ignoreCase: boolean): Matcher {
  const onlyDirectories = pattern.endsWith("/");
  const whole = spell(onlyDirectories ? pattern.slice(0, -1) : pattern, ignoreCase);
  const glob = whole.replace(/^\//, "")
    .replace(/\\./gs, (escaped) => escaped === "\\/" ? "/" : escaped)
    .replace(RUN_OF_STARS, "**");
  if (!isPlainRelative(glob) || isBroken(glob)) return () => false;
  const matchesPath = compileGlob(glob);
  const matchesName = whole.includes("/") ? undefined : compileWildcard(glob);
  return ({ path, name, isDirectory }) =>
    (isDirectory || !onlyDirectories) && (matchesName ? matchesName(name) : matchesPath(path));
}

/** The lines of an ignore or attributes file. */
export function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, "").split(/\r?\n/);
}

/** An ignore file's patterns, without comments and without the spaces after them. */
export function parseIgnoreFile(text: string): string[] {
  return linesOf(text).filter((line) => !line.startsWith("#")).map(trimSpaces).filter(Boolean);
}

/** A relative path as seen from a folder that it is within. */
export function below(folder: string, path: string): string {
  return folder === "." ? path : path.slice(folder.length + 1) || ".";
}

interface IgnoreRule {
  matches: Matcher;
  /** False for a pattern that starts with `!`. */
  ignores: boolean;
}

/** Paths are relative to the top of the working tree. The index plays no part here. */
export class IgnoreRules {
  readonly #rules = new Map<string, IgnoreRule[]>();
  readonly #ignoredFolders = new Map<string, boolean>();

  /**
   * @param patternsIn The patterns that apply from a folder down, the weakest first.
   * @param start A folder that counts as not ignored, whatever the patterns above it say.
   */
  constructor(
    private readonly patternsIn: (folder: string) => readonly string[],
    private readonly ignoreCase: boolean,
    start = ".",
  ) {
    this.#ignoredFolders.set(".", false).set(start, false);
  }

  /** Nothing inside an ignored folder can be taken back. */
  ignores(path: string, isDirectory: boolean): boolean {
    let ignored = isDirectory ? this.#ignoredFolders.get(path) : undefined;
    ignored ??= this.ignores(dirname(path), true) || this.#matches(path, isDirectory);
    if (isDirectory) this.#ignoredFolders.set(path, ignored);
    return ignored;
  }

  /** The nearest file that has a matching pattern decides, by its last one. */
  #matches(path: string, isDirectory: boolean): boolean {
    for (let folder = dirname(path);; folder = dirname(folder)) {
      const candidate = candidateOf(below(folder, path), isDirectory, this.ignoreCase);
      const rule = this.#rulesIn(folder).findLast(({ matches }) => matches(candidate));
      if (rule || folder === ".") return rule?.ignores ?? false;
    }
  }

  #rulesIn(folder: string): IgnoreRule[] {
    const rules = this.#rules.get(folder) ?? this.patternsIn(folder).map((pattern) => ({
      matches: compilePattern(pattern.replace(/^!/, ""), this.ignoreCase),
      ignores: !pattern.startsWith("!"),
    }));
    this.#rules.set(folder, rules);
    return rules;
  }
}
