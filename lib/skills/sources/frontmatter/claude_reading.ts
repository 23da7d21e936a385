// Frontmatter as Claude Code reads it, which was learnt by running it. The tests hold the cases.

import { attempt, WaybillError } from "../../../core/errors.ts";
import { lineAt } from "../../../core/text.ts";
import type { Placed, TreeNode } from "../../../core/tree.ts";
import { parseYaml } from "../../../core/yaml/parse.ts";

/** A line whose value Claude Code may put in quotes: one at the top, with no digit in its key. */
const SIMPLE_PAIR = /^([A-Za-z_-]+):[^\S\n]+(\S.*)$/gm;
const SPECIAL_IN_YAML = /[{}[\]*&#!|>%@`]|: /;

export interface ClaudeReading {
  /** Absent where it drops every field. */
  root?: TreeNode;
  /** Where the text that it gives to the model starts. */
  bodyStart: number;
  /** Why that may not be what the author meant. */
  departure?: Placed;
}

/**
 * `start` and `closedAt` are where the text between the two lines of `---` starts and ends.
 *
 * @returns Nothing where it reads that text as the YAML that it is.
 */
export function readAsClaudeCode(
  text: string,
  start: number,
  closedAt: number,
  path: string,
): ClaudeReading | undefined {
  const line = lineAt(text, start);
  if (!text.startsWith("---")) {
    const value = "Claude Code ignores frontmatter that does not start the file";
    return { bodyStart: start, departure: { value, line: line - 1 } };
  }
  const end = text.indexOf("---", start), yaml = text.slice(start, end), bodyStart = end + 3;
  const parse = (yaml: string): TreeNode => parseYaml(yaml, path, { line, lastKeyWins: true });
  const asWritten = attempt(() => parse(yaml));
  if (end >= closedAt && !(asWritten instanceof WaybillError)) return undefined;
  const parsed = asWritten instanceof WaybillError ? attempt(() => parse(repair(yaml))) : asWritten;
  const root = parsed instanceof WaybillError ? undefined : parsed;
  if (end < closedAt) {
    const value = 'Claude Code ends the frontmatter at this "---"';
    return { root, bodyStart, departure: { value, line: lineAt(text, end) } };
  }
  const value = "Claude Code cannot parse this frontmatter, and drops all of its fields";
  return { root, bodyStart, departure: root ? undefined : { value, line } };
}

/** Its second try: tabs become spaces, and values that hold punctuation become strings. */
function repair(yaml: string): string {
  return withoutTabs(yaml).replace(
    SIMPLE_PAIR,
    (line, key: string, value: string) =>
      needsQuotes(value.trimEnd()) ? `${key}: ${JSON.stringify(value)}` : line,
  );
}

export function needsQuotes(value: string): boolean {
  if (/^(["']).*\1$/.test(value) || !SPECIAL_IN_YAML.test(value)) return false;
  return !/^\[.*\]$/.test(value) || attempt(() => parseYaml(value, "")) instanceof WaybillError;
}

export function withoutTabs(yaml: string): string {
  return yaml.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
}
