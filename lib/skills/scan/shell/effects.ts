// What the tables say that a program does with its arguments.

import { byProgram } from "../../../core/names.ts";
import {
  type Arguments,
  hasOption,
  subcommandLength,
  valuesOf,
} from "../../../core/shell/arguments.ts";
import { HOLE, hostOf, isUrl, MAX_VALUE_LENGTH } from "../../details.ts";
import { reportUse } from "../report.ts";
import type { Scan } from "../scan.ts";
import { scanHazards } from "./hazards.ts";
import { scanListener } from "./listeners.ts";
import { PROGRAM_RULES, type ProgramRule } from "./program_rules.ts";

const RULES = byProgram(PROGRAM_RULES);
/** As much of one argument as a rule sees, so that a long one hides no later option. */
const MAX_WORD = 200;
const REMOTE = /^(?:[^\s/@:]+@)?[^\s/@:]{2,}:/;

export function scanEffects(family: string, parsed: Arguments, line: number, scan: Scan): void {
  if (parsed.all.length > 0) scanHazards(family, parsed, line, scan);
  scanListener(family, parsed, line, scan);
  for (const rule of RULES.get(family) ?? []) {
    const skipped = subcommandLength(parsed, rule.after);
    if (skipped === undefined || !fits(rule, parsed)) continue;
    const targets = targetsOf(rule, parsed, parsed.operands.slice(skipped))
      .filter((target) => target !== "" || !rule.optional);
    const { tool } = rule, inner = scan.since(rule.since);
    for (const target of targets) {
      const registry = tool === "package.install" && /^(?:docker|podman)$/.test(family) &&
        /^[^/.]+\.[^/]+\//.test(target);
      if (registry) inner.report("network.fetch", hostOf(target), line);
      const isVersioned = tool === "package.install" && hasOption(parsed, "--version --rev --tag");
      reportUse(inner, tool, isVersioned && !isUrl(target) ? `${target}@${HOLE}` : target, line);
    }
    if (targets.length === 0 && !rule.optional) inner.report(tool, rule.assumes, line);
  }
}

function fits({ given, saying }: ProgramRule, { options, all }: Arguments): boolean {
  return (!given || options.some((option) => given.test(option))) &&
    (!saying ||
      saying.test(all.map((word) => word.slice(0, MAX_WORD)).join(" ").slice(0, MAX_VALUE_LENGTH)));
}

function targetsOf({ takes, tool }: ProgramRule, parsed: Arguments, operands: string[]): string[] {
  switch (takes) {
    case "all":
      return tool.startsWith("network.") ? addresses(operands, parsed) : operands;
    case "first":
      return operands.slice(0, 1);
    case "second":
      return operands.slice(1, 2);
    case "rest":
      return operands.slice(1);
    case "last":
      return [...valuesOf(parsed, "-t --target-directory"), ...operands.slice(-1)].slice(0, 1)
        .filter((operand) => !REMOTE.test(operand));
    case "remote":
      return operands.filter((operand) => isUrl(operand) || REMOTE.test(operand));
    case "repository":
      return operands.slice(0, 1).filter((operand) => isUrl(operand) || REMOTE.test(operand));
    case "destination":
      return operands.slice(1).slice(-1).filter((operand) => REMOTE.test(operand));
    case "nothing":
      return [];
    default:
      return valuesOf(parsed, takes);
  }
}

/** Beside a full URL, a bare word is the value of some option that the table does not list. */
function addresses(operands: string[], parsed: Arguments): string[] {
  const urls = [...operands.filter(isUrl), ...valuesOf(parsed, "--url")];
  return urls.length > 0 ? urls : operands.filter((word) => /[.:/]|^localhost$/.test(word));
}
