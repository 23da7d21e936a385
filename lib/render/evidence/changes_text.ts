// A record's changes for a terminal: files by package, and variables.

import { formatCount, plural } from "../../core/limits.ts";
import type { Change, EnvironmentChange } from "../../evidence/judge/compare.ts";
import { capped, indent, printable, shorten } from "../text.ts";
import { byFolder, byKind, type KindOfChange } from "./changes.ts";

const MAX_ROWS = 10;
/** With more packages than this, each gets as many rows. */
const FEW = 3;
const MAX_VALUE_LENGTH = 200;

/** Under a heading for each package, the most changed first, if any change lies in one. */
export function fileLines(changes: readonly Change[]): string[] {
  const packages = new Map<string | undefined, Change[]>();
  for (const change of changes) {
    if (change.section === "environment") continue;
    const own = packages.get(change.package) ?? [];
    packages.set(change.package, own);
    own.push(change);
  }
  if (packages.size === 1 && packages.has(undefined)) return kindLines(byKind(changes), MAX_ROWS);
  const sorted = [...packages].sort(([, a], [, b]) => b.length - a.length);
  const lines = sorted.slice(0, MAX_ROWS).flatMap(([name, own]) => [
    name === undefined ? "in no package" : `package ${printable(name)}`,
    ...indent(kindLines(byKind(own), packages.size > FEW ? FEW : MAX_ROWS)),
  ]);
  const rest = sorted.length - MAX_ROWS;
  return rest > 0 ? [...lines, `… and ${plural(rest, "more package")}`] : lines;
}

function kindLines(kinds: readonly KindOfChange[], most: number): string[] {
  return kinds.flatMap(({ change, paths }) => {
    const rows = capped(
      byFolder(paths, most),
      most,
      ({ label, count }) => printable(label) + (count > 1 ? `  (${formatCount(count)})` : ""),
    );
    if (paths.length > most) rows.unshift(`${formatCount(paths.length)} entries, by folder:`);
    return rows.map((row, index) => (index === 0 ? change : "").padEnd(9) + row);
  });
}

export function variableLines({ name, before, after, came, went }: EnvironmentChange): string[] {
  const shown = (value: string | null): string =>
    value === null ? "unset" : `"${printable(shorten(value, MAX_VALUE_LENGTH))}"`;
  if (!came || !went || (came.length + went.length === 0 && !(before && after))) {
    return [`${printable(name)}: ${shown(before)} -> ${shown(after)}`];
  }
  const entries = [
    ...capped(came, MAX_ROWS, (path) => `+ ${printable(path)}`),
    ...capped(went, MAX_ROWS, (path) => `- ${printable(path)}`),
  ];
  return entries.length > 0
    ? [`${printable(name)}:`, ...indent(entries)]
    : [`${printable(name)}: the same entries, in another order or number`];
}
