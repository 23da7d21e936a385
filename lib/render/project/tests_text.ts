// Test results for the screens that are read many times a day.

import { plural } from "../../core/limits.ts";
import type { Observed } from "../../evidence/judge/report.ts";
import { testLines } from "../evidence/tests_text.ts";
import { inOneLine, messageLines } from "../evidence/words.ts";
import { indent, printable } from "../text.ts";

const MAX_SKIPS = 2;
/** With more failures than this, each gets only the first line of its message. */
const FEW_FAILURES = 2;

/** As `evidence tests` prints them, but the packages in which nothing failed are only counted. */
export function briefTestLines(observed: Observed): string[] {
  const { tests } = observed;
  if (!tests) return [];
  const counted = Object.entries(tests.packages);
  const packages = Object.fromEntries(counted.filter(([, { failed }]) => failed > 0));
  const messages = tests.failures.length > FEW_FAILURES
    ? tests.messages.map((message) => messageLines(message)[0] ?? "")
    : tests.messages;
  const [counts, ...details] = testLines({
    ...observed,
    tests: { ...tests, packages, messages, skips: [], stale: [] },
  });
  return [
    counts + (counted.length > 1 ? `, in ${plural(counted.length, "package")}` : ""),
    ...indent(
      tests.skips.length > 0 ? [printable(`skipped: ${inOneLine(tests.skips, MAX_SKIPS)}`)] : [],
    ),
    ...details,
  ];
}
