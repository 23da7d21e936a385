// Expands a command's words as far as the script itself and the files on disk allow.

import type { FileKind } from "../../../core/files.ts";
import { compileWildcard } from "../../../core/glob.ts";
import { sortedUnique } from "../../../core/order.ts";
import type { Word } from "../../../core/shell/parse.ts";

/** Past either, a word stays as it was written, and the command is judged by its output. */
const MAX_EXPANSIONS = 1000, MAX_WORD_LENGTH = 4096;

/** The files that a command ran among. */
export interface Disk {
  /** The absolute path on this machine of `path`, as seen from `base`. */
  resolve(base: string, path: string): string;
  kindOf(path: string): FileKind | undefined;
  /** Empty for what is not a folder. */
  list(folder: string): string[];
}

/** What a shell has learnt from the commands so far. */
export interface Scope {
  cwd: string;
  /** A loop's variable has all of its values at once. */
  variables: Map<string, string[]>;
}

/** The arguments that a word becomes. What cannot be known stays as written, and names no file. */
export function expandWord(word: Word, scope: Scope, disk: Disk): string[] {
  if (word.text.length > MAX_WORD_LENGTH) return [word.text];
  let texts = [""];
  for (const part of word.parts) {
    const isPlain = part.kind === "variable" && !part.operator;
    const known = isPlain
      ? (part.name === "PWD" ? [scope.cwd] : scope.variables.get(part.name))
      : null;
    const values = known ?? [part.text];
    if (texts.length * values.length > MAX_EXPANSIONS) return [word.text];
    texts = texts.flatMap((text) => values.map((value) => text + value));
    if (texts.some((text) => text.length > MAX_WORD_LENGTH)) return [word.text];
  }
  if (!word.quoted && texts.length === 1) texts = expandBraces(texts[0] ?? "");
  const expanded = word.glob ? texts.flatMap((text) => expandGlob(text, scope.cwd, disk)) : texts;
  return expanded.length > MAX_EXPANSIONS ? [word.text] : expanded;
}

/** One list, as in `docs/{a,b}.md`. */
function expandBraces(text: string): string[] {
  const [, before, list, after] = /^([^{}$]*)\{([^{}]*)\}([^{}]*)$/.exec(text) ?? [];
  return list?.includes(",") ? list.split(",").map((item) => `${before}${item}${after}`) : [text];
}

function expandGlob(glob: string, cwd: string, disk: Disk): string[] {
  let paths = [glob.startsWith("/") ? "/" : cwd];
  for (const segment of glob.split("/").filter(Boolean)) {
    const matches = /[*?[]/.test(segment) && compileWildcard(segment);
    paths = paths.flatMap((folder) => {
      const names = !matches
        ? [segment]
        : sortedUnique(disk.list(folder)).filter((name) =>
          matches(name) && (segment.startsWith(".") || !name.startsWith("."))
        );
      return names.map((name) => disk.resolve(folder, name));
    });
    if (paths.length > MAX_EXPANSIONS) return [glob];
  }
  const found = paths.filter((path) => disk.kindOf(path));
  return found.length > 0 ? found : [glob];
}
