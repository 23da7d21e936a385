/** Orders strings by code point, as UTF-8 bytes sort. `<` alone would put U+FF5E after an emoji. */
export function byCodePoint(a: string, b: string): number {
  if (a === b) return 0;
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const x = a.charCodeAt(i), y = b.charCodeAt(i);
    if (x !== y) return rank(x) - rank(y);
  }
  return a.length - b.length;
}

/** Lifts surrogates, which stand for code points past U+FFFF, above all other code units. */
function rank(unit: number): number {
  return unit >= 0xd800 && unit <= 0xdfff ? unit + 0x10000 : unit;
}

/** The distinct strings, in code point order. */
export function sortedUnique(strings: Iterable<string>): string[] {
  return [...new Set(strings)].sort(byCodePoint);
}
