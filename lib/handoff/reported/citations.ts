// The links and code spans of a response that may name a file.

import { type Block, codeSpans, lineFinder, links } from "../../core/markdown.ts";
import { pathOfUrl } from "../../core/url.ts";
import { MAX_PATH_LENGTH } from "../tree.ts";

export interface Citation {
  /** The paths that it may mean, the most literal first. */
  paths: string[];
  /** A link may also be relative to the response itself. */
  isLink: boolean;
  line: number;
}

/** What follows a path to point into the file: `:12`, `:12-30`, `:12:5`, `#L3` or `::test`. */
const POSITION = /(?::L?\d{1,9}(?:[-–:,]L?\d{1,9}){0,20}|(?:#|::)[^#/]{0,200})$/;
const LINK_DEFINITION = /^ {0,3}\[[^\]\n]{1,1000}\]:[ \t]*(?:<([^>\n]*)>|(\S+))/gm;

export function citationsIn(blocks: readonly Block[]): Citation[] {
  return blocks.flatMap(({ kind, text, line }) => {
    if (kind !== "prose") return [];
    const lineOf = lineFinder(text, line);
    const cite = (path: string, isLink: boolean, start: number): Citation[] =>
      path && path.length <= MAX_PATH_LENGTH
        ? [{ paths: [path, path.replace(POSITION, "")], isLink, line: lineOf(start) }]
        : [];
    return [
      ...codeSpans(text).flatMap((span) => cite(span.text.trim(), false, span.start)),
      ...links(text).flatMap((link) => cite(pathOfUrl(link.target), true, link.start)),
      ...[...text.matchAll(LINK_DEFINITION)].flatMap((match) =>
        cite(pathOfUrl(match[1] ?? match[2] ?? ""), true, match.index)
      ),
    ];
  });
}
