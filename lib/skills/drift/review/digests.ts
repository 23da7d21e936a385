// What digests can show: that unread code, invisible text or a setting changed. Where the
// older text is at hand, they also say on which lines.

import { describeRun, invisibleRuns } from "../../invisible.ts";
import { type ReviewItem, toRead } from "../../review_codes.ts";
import { excerptOf } from "../../scan/redact.ts";
import type { Digests } from "../../store/snapshot.ts";
import type { Version } from "../versions.ts";
import { formatRanges } from "./lines.ts";

export interface FileChange {
  file: string;
  isNew: boolean;
}

/** The files that are new or changed. One that only moved has the same digest, and is neither. */
export function changedFiles(older: Digests, newer: Digests): FileChange[] {
  const known = new Set(older.values());
  return [...newer].flatMap(([file, digest]) => {
    const was = older.get(file);
    return (was ? was === digest : known.has(digest)) ? [] : [{ file, isNew: !was }];
  });
}

export function changedUnread(before: Version, after: Version): ReviewItem[] {
  return changedFiles(before.snapshot.unread, after.snapshot.unread).map(({ file, isNew }) => {
    const noun = /\.py[co]$/.test(file) ? "bytecode" : "code";
    const message = `${isNew ? "new" : "changed"} ${noun}, which waybill cannot read`;
    return toRead("unread-code", { file, message });
  });
}

export function newInvisibleText(before: Version, after: Version): ReviewItem[] {
  return changedFiles(before.snapshot.invisible, after.snapshot.invisible).flatMap(({ file }) => {
    const text = after.texts?.get(file);
    if (text === undefined) {
      return toRead("invisible-text", { file, message: "new invisible text" });
    }
    const older = new Map<string, number>();
    for (const run of invisibleRuns(before.texts?.get(file) ?? "")) {
      older.set(run.text, (older.get(run.text) ?? 0) + 1);
    }
    const [run, ...others] = invisibleRuns(text).filter((run) => {
      const left = older.get(run.text) ?? 0;
      older.set(run.text, left - 1);
      return left <= 0;
    });
    if (!run) return [];
    const more = others.length > 0
      ? `; more on ${formatRanges(others.map(({ line }) => line))}`
      : "";
    const message = `new invisible text: ${describeRun(run.text)}${more}`;
    return toRead("invisible-text", { file, line: run.line, message });
  });
}

/** @param isWhole Whether all of the newer version could be read, so that what it lacks is gone. */
export function changedSettings(
  { snapshot: old, settings: oldPlaces }: Version,
  after: Version,
  mainFile: string,
  isWhole: boolean,
): ReviewItem[] {
  const now = after.snapshot, lines = new Map<string, string[]>();
  const item = (name: string, what: string): ReviewItem => {
    const { file = oldPlaces?.get(name)?.file ?? mainFile, line } = after.settings?.get(name) ?? {};
    if (!lines.has(file)) lines.set(file, after.texts?.get(file)?.split("\n") ?? []);
    const source = line && lines.get(file)?.[line - 1];
    const excerpt = source ? excerptOf(source) : undefined;
    return toRead("setting-changed", { file, line, message: `${what}: ${name}`, excerpt });
  };
  const differs = (older: Digests) => ([name, digest]: [string, string]): boolean =>
    older.get(name) !== digest;
  // One matcher qualifies all that its hook runs, and is still one line to read.
  const requalified = [...now.qualifiers].filter(differs(old.qualifiers))
    .filter(([name]) => old.qualifiers.has(name))
    .map(([name]) => item(name, "changed when or how this applies"));
  return [
    ...[...now.settings].filter(differs(old.settings)).map(([name]) =>
      item(name, `${old.settings.has(name) ? "changed" : "new"} setting that no reader knows`)
    ),
    ...[...old.settings.keys()].filter((name) => isWhole && !now.settings.has(name))
      .map((name) => item(name, "removed setting that no reader knows")),
    ...new Map(requalified.map((one) => [one.line ? `${one.file}:${one.line}` : one, one]))
      .values(),
  ];
}
