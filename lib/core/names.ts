/** A list of names, written as one string. */
export function names(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Indexes the rows of a table by each of the programs that they list. */
export function byProgram<T extends { programs: string }>(rows: readonly T[]): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const row of rows) {
    for (const name of names(row.programs)) index.set(name, [...index.get(name) ?? [], row]);
  }
  return index;
}
