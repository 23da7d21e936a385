// `TOOL[:DETAIL]`: how the policy and `approve` name capabilities.

import { compileWildcard } from "../../core/glob.ts";
import { parseRule, type Rule } from "../grants.ts";

export interface Pattern extends Rule {
  /** As it was written. */
  text: string;
  matches(entry: Rule): boolean;
}

/** The label after a hazard, as in `kubectl delete (destroys)`, which a pattern may leave out. */
const LABEL = / \([a-z ]+\)$/;

/** Both parts are globs in which `*` crosses `/`. A host's own `Bash(git *)` is read too. */
export function compilePattern(text: string): Pattern {
  const [, name = "", rest] = /^([^:]*)(?::(.*))?$/s.exec(text.trim()) ?? [];
  const isRule = /^[\w*-]+\(.*\)$/s.test(text.trim());
  const { tool, detail } = isRule ? parseRule(text.trim()) : { tool: name, detail: rest?.trim() };
  const matchesTool = compileWildcard(tool), matchesDetail = compileWildcard(detail ?? "*");
  const matches = (entry: Rule): boolean => {
    const spellings = [entry.detail ?? "", entry.detail?.replace(LABEL, "") ?? ""];
    return matchesTool(entry.tool) && spellings.some((one) => one === detail || matchesDetail(one));
  };
  return { text, tool, detail, matches };
}

export function formatPattern({ tool, detail }: Rule): string {
  return detail === undefined ? tool : `${tool}:${detail}`;
}
