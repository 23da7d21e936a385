// Instruction files, such as CLAUDE.md and rules, and the files that they import.

import { codeSpans, lineFinder, parseMarkdown } from "../../../core/markdown.ts";
import type { Format } from "../declarations.ts";

/** `@docs/style.md`. A name without a dot or a leading `./` or `~/` is a person or a package. */
const IMPORT = /(?<!\S)@((?:~|\.{1,2})?\/[\w./-]*\w|[\w./-]+\.[A-Za-z]\w*|README\b)/g;

export const page: Format = (text, into) => {
  into.instructions.push({ value: text, line: 1 });
  if (!text.includes("@")) return;
  for (const block of parseMarkdown(text)) {
    if (block.kind !== "prose" || !block.text.includes("@")) continue;
    const lineOf = lineFinder(block.text, block.line), spans = codeSpans(block.text);
    let span = 0;
    for (const { 1: value = "", index } of block.text.matchAll(IMPORT)) {
      while ((spans[span]?.end ?? Infinity) <= index) span++;
      if ((spans[span]?.start ?? Infinity) < index) continue;
      into.references.push({ value, line: lineOf(index), as: page, isBeside: true });
    }
  }
};
