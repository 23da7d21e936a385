import {
  formatRanges,
  mergeRanges,
  rangesOf,
  sliceRanges,
  subtractRanges,
} from "../../lib/handoff/ranges.ts";
import { scopeRanges } from "../../lib/handoff/reported/scope.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { Random } from "../support/random.ts";

Deno.test("a scope's line ranges are told from its other numbers", () => {
  for (
    const [scope, expected] of [
      ["lines 45-130", "45-130"],
      ["L3-L9", "3-9"],
      ["10–20, 30-40", "10-20, 30-40"],
      ["100-200,300-400", "100-200, 300-400"],
      ["Lines: 1 to 20 and 31 - 40.", "1-20, 31-40"],
      ["lines 3, 5 and 9-12", "3, 5, 9-12"],
      ["line 7", "7"],
      ["lines 900-1,200", "900-1200"],
      ["the first 40 lines", "1-40"],
      ["a.md:10-20", "10-20"],
      ["a.md#L10-L20", "10-20"],
      ["the summary (10-20), then the table, 50-60", "10-20, 50-60"],
      ["Parts 1.2 through 2.0 (lines 45-130)", "45-130"],
      ["pages 3-5, 8-9; lines 1-2", "1-2"],
      ["lines 1-40, not 41-100", "1-40"],
      ["did not skim: lines 1-40", "1-40"],
      ["all except lines 10-20", ""],
      ["lines 1-100 except lines 10-20", "1-9, 21-100"],
      ["sections 2-4", ""],
      ["the entry of 2026-01-02 on RFC-2119, 10-20% of it", ""],
      ["about 40 lines", ""],
      ["the header and 10-20", "10-20"],
      ["intro 1-20, table 50-60", "1-20, 50-60"],
      ["skimmed it, but read lines 1-50", "1-50"],
      ["lines 1-40 but also 60-80", "1-40, 60-80"],
      ["all but lines 1-9", ""],
      ["not the appendix, lines 1-50", "1-50"],
      ["lines 1-40 (not the notes) and 60-70", "1-40, 60-70"],
      ["read: 1-40\nnot read: 41-100", "1-40"],
      ["skipped: 1-9\nlines 10-20", "10-20"],
      ["between lines 10 and 20", "10-20"],
      ["lines 1-5, 7, and 9", "1-5, 7, 9"],
      ["lines1-20", "1-20"],
      ["ll. 3-9", "3-9"],
      ["pp. 3-9", ""],
      ["§ 2-4", ""],
      ["LINES 20-10", "10-20"],
    ]
  ) equal(formatRanges(scopeRanges(scope)), expected, scope);
});

Deno.test("ranges subtract and slice as sets of lines do", () => {
  const random = new Random(1), lines = () => random.list(30, () => 1 + random.below(30));
  for (let round = 0; round < 500; round++) {
    const a = lines(), b = lines(), difference = subtractRanges(rangesOf(a), rangesOf(b));
    deepEqual(difference, rangesOf(a.filter((line) => !b.includes(line))));
    deepEqual(mergeRanges(difference), difference);
    const sorted = [...new Set(a)].sort((x, y) => x - y),
      from = random.below(9),
      to = random.below(30);
    deepEqual(sliceRanges(rangesOf(a), from, to), rangesOf(sorted.slice(from, to)));
  }
});
