// Users' text in Markdown, where it must stay text.

import { printable, shorten } from "./text.ts";

const MAX_LINE_LENGTH = 600;

/**
 * Users' text as code, where GitHub makes no link, mention or emoji of it.
 *
 * Text that could end a code span, or be markup should one ever break, is spelled in character
 * references instead, which no parser reads as syntax.
 */
export function code(raw: string): string {
  const text = printable(shorten(raw, MAX_LINE_LENGTH));
  if (!/^$|^ | $|[`<|]|\]\(/.test(text)) return `\`${text}\``;
  const escaped = text.replace(
    /[&<>`*_~[\]\\|:@#$]|(?<=www)\./gi,
    (char) => `&#${char.charCodeAt(0)};`,
  );
  return `<code>${escaped}</code>`;
}

/** A sentence with users' text in it. A word that could be more than a word is set as code. */
export function prose(raw: string): string {
  const words = shorten(raw, MAX_LINE_LENGTH).split(" ").filter(Boolean);
  return words.map((word, at) => {
    const opensBlock = at === 0 && /^([-*]|\d+[.)]$)/.test(word);
    const isPlain = /^[\p{L}\p{N}()"'.,;/*_-]+:?$/u.test(word) && !/www\./i.test(word);
    return isPlain && !opensBlock ? word.replace(/[*_]/g, "\\$&") : code(word);
  }).join(" ");
}
