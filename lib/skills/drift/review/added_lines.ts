// The added lines of a skill's documents that mention something new, which no rule explained.

import { plural } from "../../../core/limits.ts";
import type { Capability } from "../../capability.ts";
import { excerptOf } from "../../scan/redact.ts";
import { type ReviewItem, toRead } from "../../review_codes.ts";
import { type Line, linesOf } from "./document.ts";
import { graveCommandFinder } from "./grave_commands.ts";
import { differing, formatRanges, type Texts } from "./lines.ts";
import { citationsIn, type Mention, mentionsIn } from "./mentions.ts";

/** What the changes that were named already tell a reader. */
export interface Explained {
  /** Each as `FILE:LINE`. */
  lines: ReadonlySet<string>;
  /** The hosts, programs and paths that were gained. */
  details: ReadonlySet<string>;
  /** The paths and module names of the bundled scripts, which are read apart. */
  ownNames: readonly string[];
}

/** Past this many lines of one file, the rest are listed by number. */
const MAX_LINES_OF_A_FILE = 3;
const MAX_NAMES = 4;

/** These tell an agent to do nothing. */
const HISTORY_FILE = /(?:^|\/)(?:change-?log|release[-_]notes|licen[cs]e)\.md$/i;

const NOUNS: Record<Mention["code"], string> = {
  "new-credential": "credential",
  "new-command": "command",
  "new-url": "address",
  "new-path": "path",
  "new-import": "import",
};

interface Mentioning extends Line {
  mentions: Mention[];
}

/** Text that only moved, within the skill, is not added. Each new name is shown once. */
export function newMentions(
  older: Texts,
  newer: Texts,
  capabilities: readonly Capability[],
  explained: Explained,
): ReviewItem[] {
  const graveCommandsIn = graveCommandFinder(capabilities), programs = programsOf(capabilities);
  const find = (line: Line): Mention[] => [...graveCommandsIn(line), ...mentionsIn(line, programs)];
  const oldLines = new Set(
    differing(older, newer).flatMap(([file, text]) => linesOf(file, text).map(({ text }) => text)),
  );
  const candidates = differing(newer, older).filter(([file]) => !HISTORY_FILE.test(file))
    .map(([file, text]) => ({
      file,
      lines: linesOf(file, text).filter(({ text }) => !oldLines.has(text))
        .map((line) => ({ ...line, mentions: find(line) }))
        .filter(({ mentions }) => mentions.length > 0),
    }));
  if (candidates.every(({ lines }) => lines.length === 0)) return [];

  const known = new Set([...newer.keys(), ...explained.ownNames]);
  for (const [file, text] of older) {
    for (const line of linesOf(file, text)) {
      for (const name of citationsIn(line)) known.add(name);
      for (const { name } of find(line)) known.add(name);
    }
  }
  const isFresh = ({ name }: Mention): boolean => {
    // A program that is itself a gain needs no line for each of its uses.
    if (known.has(name) || explained.details.has(name.split(" ")[0] ?? "")) return false;
    known.add(name);
    return true;
  };
  return candidates.flatMap(({ file, lines }) => {
    const news = lines.map((line) => ({ ...line, mentions: line.mentions.filter(isFresh) }))
      .filter(({ mentions, number }) =>
        mentions.length > 0 && !explained.lines.has(`${file}:${number}`)
      );
    const rest = news.splice(MAX_LINES_OF_A_FILE - 1);
    return [...news.map((one) => [one]), rest].flatMap((group) => itemFor(file, group));
  });
}

function programsOf(capabilities: readonly Capability[]): Set<string> {
  return new Set(capabilities.flatMap(({ tool, detail }) => tool === "exec.shell" && detail || []));
}

function itemFor(file: string, [first, ...others]: readonly Mentioning[]): ReviewItem[] {
  const lead = first?.mentions[0];
  if (!first || !lead) return [];
  const names = first.mentions.filter(({ code }) => code === lead.code).map(({ name }) => name);
  const more = others.length === 0
    ? ""
    : `; and ${plural(others.length, "more line")} with new names: ` +
      formatRanges(others.map(({ number }) => number));
  const listed = excerptOf(names.slice(0, MAX_NAMES).join(", "));
  const message = `new ${NOUNS[lead.code]}: ${listed}${more}`;
  const excerpt = excerptOf(first.text, lead.name);
  return [toRead(lead.code, { file, line: first.number, message, excerpt })];
}
