// The patterns of ignore and attributes files, and the ignore rules of one working tree.

import { isBroken, trimSpaces } from "../excludes.ts";
import { compileGlob, compileWildcard } from "../glob.ts";
import { basename, dirname, isPlainRelative } from "../paths.ts";
import { utf8 } from "../text.ts";

/** `path` is relative to the folder of the file that holds the pattern. */
export type Matcher = (path: string, isDirectory: boolean) => boolean;

/** Git matches bytes, so `?` stands for half of an `é`. */
function asBytes(text: string): string {
  return /^[ -~]*$/.test(text)
    ? text
    : Array.from(utf8(text), (byte) => String.fromCharCode(byte)).join("");
}

/** A pattern with no `/` but a last one matches a name at any depth. A last one asks for a folder. */
export function compilePattern(pattern: string, ignoreCase: boolean): Matcher {
  const prepare = (text: string): string => asBytes(ignoreCase ? text.toLowerCase() : text);
  const onlyDirectories = pattern.endsWith("/");
  const whole = prepare(onlyDirectories ? pattern.slice(0, -1) : pattern);
  const glob = whole.replace(/^\//, "").replace(/\\./gs, (pair) => pair === "\\/" ? "/" : pair)
    .replace(/(?<=^|\/)\*{3,}(?=\/|$)/g, "**");
  if (!isPlainRelative(glob) || isBroken(glob)) return () => false;
  const matchesPath = compileGlob(glob);
  const matchesName = whole.includes("/") ? undefined : compileWildcard(glob);
  return (path, isDirectory) =>
    (isDirectory || !onlyDirectories) &&
    (matchesName ? matchesName(prepare(basename(path))) : matchesPath(prepare(path)));
}

/** The lines of an ignore or attributes file. */
export function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, "").split(/\r?\n/);
}

/** An ignore file's patterns, without comments and without the spaces after them. */
export function parseIgnoreFile(text: string): string[] {
  return linesOf(text).filter((line) => !line.startsWith("#")).map(trimSpaces).filter(Boolean);
}

/** `path` as seen from a folder above it. Both are relative to the top of the working tree. */
export function below(folder: string, path: string): string {
  return folder === "." ? path : path.slice(folder.length + 1);
}

/** Paths are relative to the top of the working tree. The index plays no part here. */
export class IgnoreRules {
  readonly #rules = new Map<string, { matches: Matcher; ignores: boolean }[]>();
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
      const rule = this.#rulesIn(folder).findLast(({ matches }) =>
        matches(below(folder, path), isDirectory)
      );
      if (rule || folder === ".") return rule?.ignores ?? false;
    }
  }

  #rulesIn(folder: string): { matches: Matcher; ignores: boolean }[] {
    const rules = this.#rules.get(folder) ?? this.patternsIn(folder).map((pattern) => ({
      matches: compilePattern(pattern.replace(/^!/, ""), this.ignoreCase),
      ignores: !pattern.startsWith("!"),
    }));
    this.#rules.set(folder, rules);
    return rules;
  }
}
