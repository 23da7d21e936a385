// Silent passes over code, since a function may use what is given below it.

const MAX_PASSES = 3;
/** As many constants of one script as another that imports it is given. */
export const MAX_IMPORTED_CONSTANTS = 200;

/**
 * Repeats a pass while it still learns. Each one follows a value one call further.
 *
 * @param enough The first pass is the last if it learns exactly this much.
 */
export function lookAhead<Known>(
  pass: (earlier?: Known) => Known,
  learnt: (known: Known) => number,
  enough: number,
): Known {
  let known = pass(), before = enough;
  for (let count = 1; count < MAX_PASSES; count++) {
    const now = learnt(known);
    if (now === before) break;
    before = now;
    known = pass(known);
  }
  return known;
}
