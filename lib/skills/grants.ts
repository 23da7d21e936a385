// Permission rules, such as `Bash(git add *)`: their one spelling, and which contains which.

import { pathRuleContains } from "./scope.ts";
import { toolSetCovers } from "./tool_sets.ts";

export interface Rule {
  tool: string;
  detail?: string;
}

/** The grant of a subagent that lists no `tools`. */
export const EVERY_TOOL = "*";

const PATH_TOOLS = new Set(["Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep"]);
const LIST_TOOLS = new Set(["Agent", "Task"]);

/**
 * Splits text on commas and spaces outside parentheses. A rule may span pieces, since a flow list
 * breaks `Agent(a, b)` in two.
 *
 * @returns `undefined` if the parentheses are not balanced.
 */
export function splitRules(
  pieces: readonly { value: string; line: number }[],
): { value: Rule; line: number }[] | undefined {
  const rules: { value: Rule; line: number }[] = [];
  let depth = 0, written = "";
  for (const { value, line } of pieces) {
    for (const char of `${value},`) {
      depth += char === "(" ? 1 : char === ")" ? -1 : 0;
      if (depth < 0) return undefined;
      if (depth > 0 || !/[\s,]/.test(char)) written += char;
      else if (written) {
        for (const rule of expandRule(written)) rules.push({ value: rule, line });
        written = "";
      }
    }
  }
  return depth === 0 ? rules : undefined;
}

/** One rule, or one for each name where it lists several, as `Agent(a, b)` does. */
export function expandRule(written: string): Rule[] {
  const { tool, detail } = parseRule(written);
  if (!detail || !LIST_TOOLS.has(tool)) return [{ tool, detail }];
  return detail.split(",").map((name) => ({ tool, detail: name.trim() }));
}

/** Reads one rule into the spelling that all its equals share. */
export function parseRule(written: string): Rule {
  const open = written.endsWith(")") ? written.indexOf("(") : -1;
  const name = open > 0 ? written.slice(0, open) : written;
  const isServer = name.startsWith("mcp__") && name.split("__").length === 2 && !name.endsWith("*");
  const tool = isServer ? `${name}__*` : name;
  const detail = open > 0 ? written.slice(open + 1, -1).replace(/\s+/g, " ").trim() : "";
  if (detail === "" || detail === "*") return { tool };
  if (/^domain:/i.test(detail)) return { tool, detail: detail.toLowerCase().replace(" ", "") };
  return { tool, detail: detail.replace(/ ?:\*$/, " *") };
}

export function formatRule({ tool, detail }: Rule): string {
  return detail === undefined ? tool : `${tool}(${detail})`;
}

/** Matches with `*` as the only wildcard. A `*` in the text is then matched by nothing narrower. */
export function starMatches(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern === text;
  const [first = "", ...rest] = pattern.split("*"), last = rest.pop() ?? "";
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Only a leading `*.` and a bare `*` cross a dot. */
function domainContains(outer: string, inner: string): boolean {
  const [wide = [], narrow = []] = [outer, inner].map((rule) =>
    rule.replace(/^domain:|\.$/g, "").split(".")
  );
  const coversSubdomains = wide[0] === "*";
  if (coversSubdomains ? narrow.length < wide.length : narrow.length !== wide.length) return false;
  const offset = narrow.length - wide.length;
  return wide.every((label, at) => starMatches(label, narrow[offset + at] ?? ""));
}

/** Whether a wildcard in the tool's name makes Claude Code skip the rule where it would approve. */
export function approvesNothing({ tool }: Rule): boolean {
  return tool.includes("*") && !/^mcp__[^*]+__/.test(tool);
}

/**
 * Whether `outer` matches everything that `inner` does.
 *
 * @param restrict Both rules deny or ask, in which some paths reach further.
 */
export function ruleContains(outer: Rule, inner: Rule, restrict = false): boolean {
  if (!starMatches(outer.tool, inner.tool) && !toolSetCovers(outer.tool, inner.tool)) return false;
  if (outer.detail === undefined || outer.detail === "domain:*") return true;
  if (inner.detail === undefined) return false;
  if (PATH_TOOLS.has(outer.tool)) return pathRuleContains(outer.detail, inner.detail, restrict);
  if (outer.detail.startsWith("domain:")) return domainContains(outer.detail, inner.detail);
  // `ls *` allows a bare `ls` too.
  return starMatches(outer.detail, inner.detail) ||
    (outer.detail.endsWith(" *") && starMatches(outer.detail.slice(0, -2), inner.detail));
}
