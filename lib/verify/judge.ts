// Judges what was found, each item as its own command would. Nothing is written.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { byCodePoint } from "../core/order.ts";
import { dirname } from "../core/paths.ts";
import { inspect } from "../evidence/inspect.ts";
import type { EvidenceReport } from "../evidence/judge/report.ts";
import type { TermsOptions } from "../evidence/judge/terms.ts";
import { createScanner, type Scanner } from "../evidence/snapshot/scan.ts";
import { type CoverageOptions, judgeTests } from "../evidence/tests.ts";
import { audit } from "../handoff/audit.ts";
import { judgeSkill, skillBeside } from "../skills/check.ts";
import type { Found } from "./discover.ts";
import {
  type EvidenceItem,
  evidenceItem,
  handoffItem,
  skillItem,
  type VerifyItem,
} from "./report.ts";

/** The options of `verify` that go to each item's own command. */
export interface ItemOptions extends TermsOptions, CoverageOptions {
  /** The tree to compare records with, and the root of a pack's handoffs. */
  workspace?: string;
  /** Judges skills and handoffs as their own `strict` does. */
  strict?: boolean;
  /** With `review`, skills also differ where an edit needs a reader. */
  failOn?: "drift" | "review";
  /** Lets skills hold that only lost capabilities. */
  allowNarrowing?: boolean;
}

/** An item to judge. One from a pack has a handoff root from outside, and a name of its own. */
export type Task = Found & { root?: string; shownAs?: string };

/** Returns the items in the order given. Records of the same files are judged from one scan. */
export async function judgeAll(
  host: Host,
  tasks: readonly Task[],
  options: ItemOptions,
): Promise<VerifyItem[]> {
  const keyOf = (task: Task): string => task.kind === "evidence" ? task.scanKey : "";
  const items = new Array<VerifyItem>(tasks.length), scanner = createScanner(host);
  const byScan = [...tasks.entries()].sort(([, a], [, b]) => byCodePoint(keyOf(a), keyOf(b)));
  for (const [index, task] of byScan) items[index] = await judgeOne(host, task, options, scanner);
  return items;
}

async function judgeOne(
  host: Host,
  task: Task,
  options: ItemOptions,
  scanner: Scanner,
): Promise<VerifyItem> {
  const { path, shownAs = path } = task;
  const { workspace, only, map, strict, failOn, allowNarrowing } = options;
  const rename = (text: string): string => text.replaceAll(path, () => shownAs);
  switch (task.kind) {
    case "evidence": {
      const report = await inspect(host, { record: path, workspace, only, map }, scanner);
      report.observed.reasons = report.observed.reasons.map(rename);
      return report.observed.tests
        ? testRunItem(shownAs, report, options)
        : evidenceItem(shownAs, report);
    }
    case "skill": {
      const report = attempt(() => {
        const subject = path.endsWith(".lock") ? dirname(path) : skillBeside(host, path);
        return judgeSkill(host, { path: subject, baseline: path, strict, failOn, allowNarrowing });
      });
      return skillItem(path, report instanceof WaybillError ? { error: report.toJSON() } : report);
    }
    case "handoff": {
      const report = audit(host, { dir: path, root: task.root, strict });
      if (report.reasons) report.reasons = report.reasons.map(rename);
      for (const finding of report.findings) finding.message = rename(finding.message);
      return handoffItem(shownAs, report);
    }
  }
}

/**
 * Test results say nothing of files that have changed, so such a record is `incomplete`. But `only`
 * and `map` ask whether one part is what was tested, and a change there is a plain answer.
 */
function testRunItem(path: string, report: EvidenceReport, options: ItemOptions): EvidenceItem {
  const item = evidenceItem(path, judgeTests(report, options));
  const asksOfPart = options.only?.length || options.map?.length;
  if (!asksOfPart || report.record_status !== "changed") return item;
  const ifUnchanged = judgeTests({ ...report, record_status: "consistent" }, options);
  return ifUnchanged.tests_status === "inconclusive" ? item : { ...item, status: "differs" };
}
