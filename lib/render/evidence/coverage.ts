// What a verdict on a record covers, and what it does not. Every format shows it, so that "holds"
// is never read as more than it is. The text is users', unescaped.

import { plural } from "../../core/limits.ts";
import { UNTOUCHED } from "../../evidence/judge/packages.ts";
import type { EvidenceReport, Observed } from "../../evidence/judge/report.ts";
import type { TestCounts } from "../../evidence/results/model.ts";
import type { TestSummary } from "../../evidence/results/summary.ts";
import { ROS_PRESET } from "../../evidence/snapshot/preset.ts";
import { checkoutFacts } from "../checkouts.ts";
import { inOneLine } from "./words.ts";

const MAX_NAMES = 15, MAX_TESTS = 5;

/** One line each, by label. */
export type Facts = Record<string, string>;

/** For the formats that give a record a few lines. */
export function coverage({ declared, observed }: EvidenceReport): Facts {
  return present({
    "declared command": declared.command,
    ...placeFacts(observed),
    ...packageFacts(observed),
    ...observed.tests && testFacts(observed.tests),
  });
}

/** The tree that was judged, and the parts of it. */
export function placeFacts(observed: Observed): Facts {
  const { judged, map, produced, files_hashed: hashed } = observed;
  const paths = [
    ...judged.includes("files") || judged.length === 0 ? observed.watch : [],
    ...judged.includes("produced") ? produced?.map((path) => `${path} (produced)`) ?? [] : [],
  ];
  const mapped = map &&
    `only ${inOneLine(map.map(({ from, to }) => `${from} at ${to}`), MAX_NAMES)}`;
  const what = mapped ?? inOneLine(paths, MAX_NAMES);
  return present({
    workspace: observed.workspace,
    watched: what && what + (hashed === undefined ? "" : `: ${plural(hashed, "file")}`),
    excluded: describeExcludes(observed.exclude),
    "also excluded": observed.gitignore && "the untracked files that git ignored at begin",
    "not judged": observed.not_judged.join(", "),
    ...observed.git && checkoutFacts(observed.git),
  });
}

/** Which packages changed. Where none did, the verdict has said so already. */
export function packageFacts({ packages = [], details }: Observed): Facts {
  if (!details.some(({ section }) => section === "files")) return {};
  const changed = packages.flatMap(({ name, changes }) => changes ? [{ name, changes }] : [])
    .sort((a, b) => b.changes - a.changes)
    .map(({ name, changes }) => `${name} (${plural(changes, "change")})`);
  const untouched = packages.filter(({ changes }) => changes === 0).map(({ name }) => name);
  return present({
    "changed packages": inOneLine(changed, MAX_NAMES),
    "other packages": untouched.length > 0 && `${inOneLine(untouched, MAX_NAMES)}: ${UNTOUCHED}`,
  });
}

/** The packages with a result of this run, those with the most failures first. */
export function countedPackages(tests: TestSummary): [name: string, counts: TestCounts][] {
  const stale = new Set(tests.stale_packages);
  return Object.entries(tests.packages).filter(([name]) => !stale.has(name))
    .sort(([, a], [, b]) => b.failed - a.failed);
}

/** The watched packages with no result at all, neither of this run nor of an earlier one. */
export function packagesWithoutResults({ packages = [], tests }: Observed): string[] {
  if (!tests) return [];
  const stale = new Set(tests.stale_packages);
  return packages.filter((one) => !one.ignored && !one.tests && !stale.has(one.name))
    .map(({ name }) => name);
}

function testFacts(tests: TestSummary): Facts {
  const ran = countedPackages(tests).filter(([, { total, skipped }]) => total > skipped)
    .map(([name, { total, failed, skipped }]) =>
      `${name} (${total - skipped} ran${failed > 0 ? `, ${failed} failed` : ""})`
    );
  return present({
    "tests ran in": inOneLine(ran, MAX_NAMES) || "no package",
    "only stale results": inOneLine(tests.stale_packages, MAX_NAMES) ||
      // A record of an earlier waybill names the files alone.
      (ran.length === 0 && inOneLine(tests.stale, MAX_NAMES)),
    skipped: inOneLine(tests.skips, MAX_TESTS),
  });
}

/** The preset's patterns are the same in every record, so only the user's own are spelled out. */
function describeExcludes(patterns: readonly string[]): string {
  const preset = [...ROS_PRESET.byProducts, ...ROS_PRESET.litter];
  if (!preset.every((pattern) => patterns.includes(pattern))) return inOneLine(patterns, MAX_NAMES);
  const own = patterns.filter((pattern) => !preset.includes(pattern));
  return inOneLine(["caches and editor files (preset ros)", ...own], MAX_NAMES);
}

function present(facts: Record<string, string | false | undefined>): Facts {
  return Object.fromEntries(
    Object.entries(facts).flatMap(([label, text]) => text ? [[label, text]] : []),
  );
}
