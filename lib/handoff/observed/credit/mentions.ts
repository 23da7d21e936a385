// The inputs that unknown programs name, even inside a longer argument such as a script.

import { basename, resolve } from "../../../core/paths.ts";
import type { Flow } from "../shell/plan.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Witness } from "./witness.ts";

/** For each such input, whether every program that names it can at most quote it. */
export function mentionedIn(
  { unknown }: Flow,
  witness: Witness,
  catalogue: Catalogue,
): Map<string, boolean> {
  const files = new Map<string, boolean>();
  for (const { cwd, words, onlyQuotes = false } of unknown) {
    for (const token of new Set(words.flatMap(possiblePaths))) {
      const namesakes = catalogue.named(basename(token));
      if (namesakes.length === 0) continue;
      for (const file of meantBy(resolve(cwd, token), namesakes, witness)) {
        files.set(file, onlyQuotes && files.get(file) !== false);
      }
    }
  }
  return files;
}

/** A path that leads nowhere may have been given from another folder, so its name decides. */
function meantBy(path: string, namesakes: readonly string[], witness: Witness): readonly string[] {
  if (witness.supplyOf(path)) return [witness.tree.fileOf(path)];
  return witness.tree.kindOf(path) ? [] : namesakes;
}

/** The whole word, what stands between its quotes, and its bare pieces. */
function possiblePaths(word: string): string[] {
  return [word].concat(word.split(/["'`\n]/), word.split(/[\s"'`=,:;()<>|&\\]/));
}
