// The inputs that unknown programs name, even inside a longer argument such as a script.

import { basename, resolve } from "../../../core/paths.ts";
import type { Catalogue } from "../match/catalogue.ts";
import type { Flow } from "../shell/plan.ts";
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
      const path = resolve(cwd, token), { tree } = witness;
      const meant = witness.supplyOf(path)
        ? [tree.fileOf(path)]
        : tree.kindOf(path)
        ? []
        : namesakes;
      for (const file of meant) files.set(file, onlyQuotes && files.get(file) !== false);
    }
  }
  return files;
}

/** The whole word, what stands between its quotes, and its bare pieces. */
function possiblePaths(word: string): string[] {
  return [word].concat(word.split(/["'`\n]/), word.split(/[\s"'`=,:;()<>|&\\]/));
}
