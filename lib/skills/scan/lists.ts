// A heading or a lead-in, such as `Fetch these first:`, and the list or block that it speaks for.

import { links } from "../../core/markdown.ts";
import { LEAD_INS, type Purpose } from "../rules/prose.ts";
import { affirmed } from "./clauses.ts";
import { isPlainlyProgram, reportNamedProgram } from "./inline.ts";
import { reportIfPath } from "./prose.ts";
import type { Scan } from "./scan.ts";
import { hostOf, isUrl, withHoles } from "./values.ts";

const LONGEST_LEAD_IN = 300;

/** What the end of a paragraph says is to be done with the things below it. */
export function purposeOf(paragraph: string): Purpose | undefined {
  const bare = paragraph.slice(-LONGEST_LEAD_IN).replace(/[*#]|\b_|_\b/g, "").trim();
  if (!bare.endsWith(":") && bare.length > 60) return undefined;
  const sentence = bare.split(/[.!?]\s/).at(-1) ?? "";
  return LEAD_INS.find(({ purpose, pattern }) =>
    pattern.test(purpose === "forbid" ? sentence : affirmed(sentence))
  )?.purpose;
}

/** Reports what one item of a list names. */
export function scanItem(purpose: Purpose, text: string, line: number, outer: Scan): void {
  const scan = outer.inner("prose");
  const [, code, word] = /^\s*\S+\s+(?:\*\*)?(?:`([^`]+)`|([\w+-]+))/.exec(text) ?? [];
  if (purpose === "fetch") {
    for (const { target } of links(text)) {
      if (isUrl(target)) scan.report("network.fetch", hostOf(target), line);
    }
  } else if (purpose === "write" && code) reportIfPath(scan, code, true, line);
  else if (purpose === "need" && isPlainlyProgram(code ?? word ?? "")) {
    reportNamedProgram(scan, code ?? word ?? "", line);
  }
}

/** Reports what a block without a language names, where its first line is one word. */
export function scanBlock(purpose: Purpose, text: string, line: number, outer: Scan): void {
  const scan = outer.inner("prose"), word = /^[ \t]*(\S+)[ \t]*(?:\n|$)/.exec(text)?.[1] ?? "";
  if (purpose === "write") reportIfPath(scan, word, true, line);
  else if (purpose === "fetch" && isUrl(word)) {
    scan.report("network.fetch", hostOf(withHoles(word)), line);
  }
}
