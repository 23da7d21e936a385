// The added lines of a skill's documents that mention something new, which no rule explained.

import { plural } from "../../../core/limits.ts";
import type { Capability } from "../../capability.ts";
import { excerptOf } from "../../scan/redact.ts";
import { type ReviewItem, toRead } from "../../review_codes.ts";
import { graveCommandFinder } from "./grave_commands.ts";
import { differing, formatRanges, type Texts } from "./lines.ts";
import {
  type LineKind,
  lineKindsOf,
  type Mention,
  mentionsIn,
  namesKnownFrom,
} from "./mentions.ts";

/** What the changes that were named already tell a reader. */
export interface Explained {
  /** Each as `FILE:LINE`. */
  lines: ReadonlySet<string>;
  /** The hosts, programs and paths that were gained, and the names of the bundled scripts. */
  details: ReadonlySet<string>;
}

/** Past this many lines of one file, the rest are listed by number. */
const MAX_LINES_OF_A_FILE = 3;
const MAX_NAMES = 4;

const NOUNS: Record<Mention["code"], string> = {
  "new-credential": "credential",
  "new-command": "command",
  "new-url": "address",
  "new-path": "path",
  "new-import": "import",
};

interface Mentioning {
  line: number;
  text: string;
  mentions: Mention[];
}

/** Text that only moved, within the skill, is not added. Each new name is shown once. */
export function newMentions(
  older: Texts,
  newer: Texts,
  capabilities: readonly Capability[],
  explained: Explained,
): ReviewItem[] {
  const graveCommandsIn = graveCommandFinder(capabilities);
  const find = (line: string, kind: LineKind): Mention[] =>
    oldLines.has(line.trim()) ? [] : [...graveCommandsIn(line, kind), ...mentionsIn(line, kind)];
  const oldLines = new Set(
    differing(older, newer).flatMap(([, text]) => text.split("\n").map((line) => line.trim())),
  );
  const candidates = differing(newer, older).filter(([file]) => !isHistory(file)).map((
    [file, text],
  ) => ({
    file,
    lines: mentioningLines(file, text, find),
  }));
  if (candidates.every(({ lines }) => lines.length === 0)) return [];

  // A program that is itself a gain needs no line for each of its uses.
  const isExplained = (name: string): boolean => explained.details.has(name.split(" ")[0] ?? "");
  const known = new Set<string>();
  for (const [file, text] of older) {
    const kinds = lineKindsOf(file, text);
    for (const [index, line] of text.split("\n").entries()) {
      const kind = kinds[index] ?? "prose";
      for (const name of namesKnownFrom(line, kind)) known.add(name);
      for (const { name } of graveCommandsIn(line, kind)) known.add(name);
    }
  }
  return candidates.flatMap(({ file, lines }) => {
    const news = lines.flatMap(({ line, text, mentions }) => {
      const fresh = mentions.filter(({ name }) =>
        !isExplained(name) && !known.has(name) && known.add(name)
      );
      const isNews = fresh.length > 0 && !explained.lines.has(`${file}:${line}`);
      return isNews ? [{ line, text, mentions: fresh }] : [];
    });
    const rest = news.splice(MAX_LINES_OF_A_FILE - 1);
    return [...news.map((one) => [one]), rest].flatMap((group) => itemFor(file, group));
  });
}

/** A changelog or a licence tells an agent to do nothing. */
function isHistory(file: string): boolean {
  return /(?:^|\/)(?:change-?log|changes|history|release[-_]notes|licen[cs]e|notice)\.md$/i.test(
    file,
  );
}

function mentioningLines(
  file: string,
  text: string,
  find: (line: string, kind: LineKind) => Mention[],
): Mentioning[] {
  const kinds = lineKindsOf(file, text);
  return text.split("\n").flatMap((line, index) => {
    const mentions = find(line, kinds[index] ?? "prose");
    return mentions.length > 0 ? [{ line: index + 1, text: line, mentions }] : [];
  });
}

function itemFor(file: string, [first, ...others]: readonly Mentioning[]): ReviewItem[] {
  const lead = first?.mentions[0];
  if (!first || !lead) return [];
  const names = first.mentions.filter(({ code }) => code === lead.code).map(({ name }) => name);
  const more = others.length === 0
    ? ""
    : `; and ${plural(others.length, "more line")} with new names: ` +
      formatRanges(others.map(({ line }) => line));
  const message = `new ${NOUNS[lead.code]}: ${
    excerptOf(names.slice(0, MAX_NAMES).join(", "))
  }${more}`;
  const excerpt = excerptOf(first.text, lead.name);
  return [toRead(lead.code, { file, line: first.line, message, excerpt })];
}
