// A record's test results for a terminal.

import type { Observed } from "../../evidence/judge/report.ts";
import { describeDoubts } from "../../evidence/results/summary.ts";
import { capped, indent, printable, shorten } from "../text.ts";
import { countedPackages, packagesWithoutResults } from "./coverage.ts";
import { describeCounts, inOneLine, messageLines } from "./words.ts";

const MAX_ROWS = 10, MAX_PACKAGES = 30;
const MAX_MESSAGE_LINES = 4, MAX_LINE_LENGTH = 160;
const LABEL_WIDTH = 12;

export function testLines(observed: Observed): string[] {
  const { tests } = observed;
  if (!tests) return [];
  const packages = countedPackages(tests);
  const labelled = (label: string, text: string): string =>
    label.padEnd(LABEL_WIDTH) + printable(text);
  const listed = (label: string, texts: readonly string[]): string[] =>
    capped(texts, MAX_ROWS, (text) => labelled(label, text));
  const failure = ([at, name]: [number, string]): string => {
    const quoted = capped(
      messageLines(tests.messages[at]),
      MAX_MESSAGE_LINES,
      (line) => printable(shorten(line, MAX_LINE_LENGTH)),
    );
    return [labelled("failed", name), ...quoted.map((line) => labelled("", `| ${line}`))].join(
      "\n",
    );
  };
  const without = (names: string[], lack: string): string[] =>
    names.length > 0 ? [`${printable(inOneLine(names, MAX_PACKAGES))}: ${lack}`] : [];
  return [
    describeCounts(tests),
    ...indent([
      ...capped(
        packages,
        MAX_PACKAGES,
        ([name, own]) => `${printable(name)}: ${describeCounts(own)}`,
      ),
      ...without(tests.stale_packages, "only stale results"),
      ...without(packagesWithoutResults(observed), "no results"),
    ]),
    ...capped([...tests.failures.entries()], MAX_ROWS, failure).flatMap((text) => text.split("\n")),
    ...listed("unreadable", describeDoubts(tests).unreadable),
    ...listed("unsettled", describeDoubts(tests).unsettled),
    ...listed("skipped", tests.skips),
    ...listed("stale", tests.stale),
  ];
}
