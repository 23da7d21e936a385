// The parts of Markdown that tell code from prose. All of it takes linear time, and none throws.

export interface Fence {
  kind: "fence";
  /** What follows the opening marker, trimmed. */
  info: string;
  /** The first word of `info`, in lower case. */
  language: string;
  /** Its lines, without the indentation and the `>` of a list or quote around it. */
  text: string;
  /** The line of the opening marker. `text` starts on the next. */
  line: number;
  /** The line of the closing marker, or else its last line. */
  endLine: number;
  closed: boolean;
}

/** A paragraph, a list item, a heading or a table row. */
export interface Prose {
  kind: "prose";
  /** Its lines as written, without the `>` of a quote. */
  text: string;
  line: number;
  endLine: number;
}

export type Block = Fence | Prose;

export interface CodeSpan {
  /** Without its backticks, and on one line. */
  text: string;
  /** Offsets in the text searched, backticks included. */
  start: number;
  end: number;
}

export interface Link {
  /** Empty for a bare URL. */
  label: string;
  target: string;
  start: number;
  end: number;
}

const QUOTE_MARK = /[ \t]{0,12}> ?/y;
const LIST_MARK = /^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+/;
const STANDS_ALONE = /^[ \t]*(?:#{1,6}(?:[ \t]|$)|\|)/;

/** Drops up to `most` quote marks from the start of a line. */
function unquote(line: string, most = Infinity): { rest: string; depth: number } {
  let at = 0, depth = 0;
  for (; depth < most; depth++) {
    QUOTE_MARK.lastIndex = at;
    if (!QUOTE_MARK.test(line)) break;
    at = QUOTE_MARK.lastIndex;
  }
  return { rest: line.slice(at), depth };
}

/**
 * Splits Markdown into fenced blocks and prose, in order.
 *
 * A fence may be indented by any amount, and may start a list item. One that is never closed runs
 * to the end of its quote or of the text. Indented code is prose.
 */
export function parseMarkdown(text: string, firstLine = 1): Block[] {
  return [...markdownBlocks(text, firstLine)];
}

/** The same blocks one at a time, so that those of a long text are never all in memory. */
export function* markdownBlocks(text: string, firstLine: number): Generator<Block> {
  const lines = text.replaceAll("\r\n", "\n").split("\n");
  for (let index = 0; index < lines.length; index++) {
    const line = firstLine + index;
    const block = readFence(lines, index, line) ?? readProse(lines, index, line);
    if (!block) continue;
    yield block;
    index += block.endLine - line;
  }
}

function readProse(lines: readonly string[], start: number, line: number): Prose | undefined {
  const first = unquote(lines[start] ?? "").rest, content = [first];
  if (!first.trim()) return undefined;
  const last = STANDS_ALONE.test(first) ? start : lines.length - 1;
  for (let at = start + 1; at <= last; at++) {
    const next = unquote(lines[at] ?? "").rest;
    if (!next.trim() || LIST_MARK.test(next) || STANDS_ALONE.test(next) || openingOf(next)) break;
    content.push(next);
  }
  return { kind: "prose", text: content.join("\n"), line, endLine: line + content.length - 1 };
}

/** The fence that an unquoted line opens, if it opens one. */
function openingOf(line: string): { marker: string; info: string; indent: number } | undefined {
  if (!line.includes("```") && !line.includes("~~~")) return undefined;
  const opening = line.replace(LIST_MARK, "").trimStart();
  const marker = /^(?:`{3,}|~{3,})/.exec(opening)?.[0], info = opening.slice(marker?.length).trim();
  if (!marker || (marker.startsWith("`") && info.includes("`"))) return undefined;
  return { marker, info, indent: line.length - opening.length };
}

function readFence(lines: readonly string[], start: number, line: number): Fence | undefined {
  const { rest, depth } = unquote(lines[start] ?? ""), opening = openingOf(rest);
  if (!opening) return undefined;
  const { marker, info, indent } = opening, content: string[] = [];
  let closed = false;
  for (let index = start + 1; index < lines.length && !closed; index++) {
    const inner = unquote(lines[index] ?? "", depth);
    if (inner.depth < depth) break;
    const bare = inner.rest.trimStart(), spaces = inner.rest.length - bare.length;
    closed = spaces < indent + 4 && bare.startsWith(marker) && /^(?:`+|~+)\s*$/.test(bare);
    if (!closed) content.push(inner.rest.slice(Math.min(spaces, indent)));
  }
  const language = /^[{.]*([^\s,{}:]*)/.exec(info)?.[1]?.toLowerCase() ?? "";
  const endLine = line + content.length + Number(closed);
  return { kind: "fence", info, language, text: content.join("\n"), line, endLine, closed };
}

/** The inline code in one block of prose. A run of backticks closes at the next of its length. */
export function codeSpans(text: string): CodeSpan[] {
  if (!text.includes("`")) return [];
  const runs = matchesOf(/`+/g, text).map((run) => ({ at: run.index, size: run[0].length }));
  const partners = new Map<number, number>(), lastOfSize = new Map<number, number>();
  runs.forEach(({ size }, index) => {
    const previous = lastOfSize.get(size);
    if (previous !== undefined) partners.set(previous, index);
    lastOfSize.set(size, index);
  });
  const spans: CodeSpan[] = [];
  for (let index = 0; index < runs.length; index++) {
    const partner = partners.get(index) ?? -1, opening = runs[index], closing = runs[partner];
    if (!opening || !closing || text[opening.at - 1] === "\\") continue;
    const code = text.slice(opening.at + opening.size, closing.at).replace(/\n[ \t]*/g, " ");
    const padded = code.startsWith(" ") && code.endsWith(" ") && code.trim() !== "";
    const end = closing.at + closing.size;
    spans.push({ text: padded ? code.slice(1, -1) : code, start: opening.at, end });
    index = partner;
  }
  return spans;
}

const LINK = new RegExp(
  [
    /\[([^[\]]{0,1000})\]\([ \t]{0,8}(?:<([^<>\n]{0,2048})>|([^\s()[\]]{0,2048}))(?:[ \t]{1,8}"[^"\n]{0,200}")?[ \t]{0,8}\)/,
    /\b((?:https?|ftp|wss?|file):\/\/[^\s<>"'`)\]\u3000-\u303f\uff00-\uffef]+)/,
  ].map((pattern) => pattern.source).join("|"),
  "gi",
);

/** The inline links and bare URLs in one block of prose, those inside inline code included. */
export function links(text: string): Link[] {
  if (!text.includes("://") && !text.includes("](")) return [];
  return matchesOf(LINK, text).map((match): Link => {
    const [whole, label = "", bracketed, plain, bare] = match, start = match.index;
    if (bare === undefined) {
      return { label, target: bracketed ?? plain ?? "", start, end: start + whole.length };
    }
    let length = bare.length;
    while (".,;:!?*_".includes(bare.charAt(length - 1))) length--;
    return { label, target: bare.slice(0, length), start, end: start + length };
  });
}

/** Maps offsets in a text to line numbers, each in logarithmic time. */
export function lineFinder(text: string, firstLine = 1): (offset: number) => number {
  const ends: number[] = [];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) ends.push(at);
  return (offset) => {
    let low = 0, high = ends.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((ends[middle] ?? Infinity) < offset) low = middle + 1;
      else high = middle;
    }
    return firstLine + low;
  };
}

/**
 * Every match of a global pattern that cannot match the empty text. `matchAll` copies its pattern
 * at each call, which for a short text costs more than the search.
 */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) matches.push(match);
  return matches;
}
