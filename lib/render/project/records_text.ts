// `evidence list` and `evidence prune` for a terminal.

import { formatCount, plural } from "../../core/limits.ts";
import { basename } from "../../core/paths.ts";
import type { ListedRecord, ListReport } from "../../project/list.ts";
import type { PruneReport } from "../../project/prune.ts";
import { position } from "../checkouts.ts";
import { declaredResult, describeCounts, inOneLine } from "../evidence/words.ts";
import { columns, indent, paragraphs, printable, type Style } from "../text.ts";
import { describeAge } from "../time.ts";

const MAX_NAMES = 20;

export function listText({ records, listed_at: now }: ListReport, style: Style): string {
  if (records.length === 0) return "No run has a record yet.\n\nNext: waybill status\n";
  const moving = checkoutsThatMove(records);
  const lines = columns(records.map((one) => {
    const time = one.finished_at ?? one.started_at;
    return [
      basename(one.record),
      one.state,
      time === undefined ? "" : describeAge(time, now),
      describeCommits(one, moving),
      declaredResult(one.declared) ?? "",
      one.tests ? describeCounts(one.tests) : "",
    ].map(printable);
  }));
  const applying = records.filter(({ applies }) => applies).length;
  return paragraphs(
    [
      `${plural(records.length, "record")}, of which ${plural(applying, "applies", "apply")}`,
      ...indent(lines.map((line, at) => records[at]?.applies ? style.bold(line) : line)),
    ],
    [...new Set(records.flatMap(({ reason }) => reason ?? []))].map((text) =>
      style.bad(printable(text))
    ),
  );
}

/** In a workspace of many repositories, the few that tell its records apart. */
function checkoutsThatMove(records: readonly ListedRecord[]): Set<string> {
  const first = new Map<string, string | null>(), moving = new Set<string>();
  for (const { path, commit, state } of records.flatMap(({ git }) => git ?? [])) {
    if (!first.has(path)) first.set(path, commit);
    if (first.get(path) !== commit || state !== "clean") moving.add(path);
  }
  return moving;
}

function describeCommits({ git = [] }: ListedRecord, moving: ReadonlySet<string>): string {
  const shown = git.filter(({ path }) => moving.size === 0 || moving.has(path));
  const marks = { clean: "", modified: " modified", unknown: " state unknown" };
  return inOneLine(
    shown.map(({ path, commit, branch, state }) =>
      (git.length > 1 ? `${basename(path)} ` : "") + position(commit, branch) + marks[state]
    ),
    moving.size === 0 ? 1 : 2,
  );
}

const GROUNDS: Readonly<Record<PruneReport["kept"][number]["because"], string>> = {
  applies: "for the files as they are",
  recent: "among the newest",
  followed: "followed by a kept one",
  open: "still open",
  unknown: "that could not be judged",
};

export function pruneText({ dry_run, removed, kept, reasons }: PruneReport, style: Style): string {
  const byGround = Map.groupBy(kept, ({ because }) => because);
  const grounds = [...byGround].map(([ground, own]) =>
    `${formatCount(own.length)} ${GROUNDS[ground]}`
  );
  const names = inOneLine(removed.map((path) => basename(path)), MAX_NAMES);
  return paragraphs(
    [
      `${style.bold(dry_run ? "would remove" : "removed")}: ${plural(removed.length, "record")}`,
      ...indent(names ? [printable(names)] : []),
      `${style.bold(dry_run ? "would keep" : "kept")}: ${plural(kept.length, "record")}`,
      ...indent(grounds),
    ],
    reasons.map((reason) => style.bad(printable(reason))),
  );
}
