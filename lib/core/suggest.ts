/** A sentence that offers the nearest name, ending in a space; or nothing if none is near. */
export function didYouMean(typed: string, names: readonly string[]): string {
  if (typed.length > 100) return "";
  let nearest = "", least = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const name of names) {
    const abbreviates = typed.replaceAll("-", "").length >= 3 && name.startsWith(typed);
    const distance = abbreviates ? 1 : editDistance(typed.toLowerCase(), name.toLowerCase());
    if (distance < least) [nearest, least] = [name, distance];
  }
  return nearest && `Did you mean ${nearest}? `;
}

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const swap = (above[column - 1] ?? 0) + (a[row - 1] === b[column - 1] ? 0 : 1);
      current.push(Math.min(swap, (above[column] ?? 0) + 1, (current[column - 1] ?? 0) + 1));
    }
    above = current;
  }
  return above[b.length] ?? 0;
}
