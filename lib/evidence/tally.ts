// How many paths something holds for, kept small enough to store in a manifest.

import { quote } from "../core/errors.ts";
import { formatCount } from "../core/limits.ts";

/** A count of paths, with the first few. */
export interface Tally {
  count: number;
  examples: string[];
}

const MAX_EXAMPLES = 10;
const MAX_QUOTED = 3;

export function addTo(tally: Tally, path: string): void {
  if (tally.count++ < MAX_EXAMPLES) tally.examples.push(path);
}

export function tallyOf(paths: readonly string[]): Tally {
  return { count: paths.length, examples: paths.slice(0, MAX_EXAMPLES) };
}

/** For a sentence: `"a", "b", "c" and 4 more`. */
export function describeTally({ count, examples }: Tally): string {
  const named = examples.slice(0, MAX_QUOTED).map(quote).join(", ");
  return count > MAX_QUOTED ? `${named} and ${formatCount(count - MAX_QUOTED)} more` : named;
}
