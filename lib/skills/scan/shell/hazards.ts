// Finds the hazardous uses of a program in its arguments.

import { byProgram, names } from "../../../core/names.ts";
import { type Arguments, hasOption, subcommandLength } from "../../../core/shell/arguments.ts";
import { type Hazard, isScratch } from "../../capability.ts";
import { MAX_VALUE_LENGTH, pathOf } from "../../details.ts";
import { reportHazard } from "../report.ts";
import type { Scan } from "../scan.ts";
import {
  HAZARD_RULES,
  HAZARDOUS_OPTIONS,
  HAZARDOUS_VERBS,
  type HazardRule,
  OTHER_VERBS,
  PACKAGE_MANAGERS,
  WITHOUT_VERBS,
} from "./hazard_rules.ts";
import { INERT } from "./program_names.ts";

const RULES = byProgram(HAZARD_RULES);
const VERBS = byWord(HAZARDOUS_VERBS), OPTIONS = byWord(HAZARDOUS_OPTIONS);
const ENDS_SEARCH = names(OTHER_VERBS), HAS_NO_VERBS = names(WITHOUT_VERBS);
const MANAGES_PACKAGES = names(PACKAGE_MANAGERS);
/** These name the kind of thing after the verb, and a namespace is not a pod. */
const NOUN_FOLLOWS = names("kubectl oc eksctl");
/** How far the verb may be, as in `az boards work-item relation remove`. */
const MAX_OPERANDS = 6;
/** Its group is the first word of its last part. */
const SUBCOMMAND = /^(?=[\w:-]{1,60}$)(?:[\w-]+:)*([a-zA-Z][a-zA-Z\d]*)[\w-]*$/;
/** The `pod` of `pods` and of `pod/a`. The `s` of `ns` and of `ingress` makes no plural. */
const NOUN = /^[a-z]+?(?=(?:(?<=[a-z]{2}[^s])s)?(?:$|\/))/;
const ONLY_PRETENDS = /^--(?:dry-?run|help|what-?if)$/;

function byWord(lists: Partial<Record<Hazard, string>>): ReadonlyMap<string, Hazard> {
  return new Map(
    Object.entries(lists).flatMap(([hazard, list]) =>
      Array.from(names(list), (word) => [word, hazard as Hazard] as const)
    ),
  );
}

export function scanHazards(program: string, parsed: Arguments, line: number, scan: Scan): void {
  if (parsed.options.some((option) => ONLY_PRETENDS.test(option))) return;
  for (const rule of RULES.get(program) ?? []) {
    const words = matchRule(rule, parsed);
    if (!words || (program === "rm" && parsed.operands.every(isScratchPath))) continue;
    reportHazard(scan, rule.hazard, [program, ...words].join(" "), line);
  }
  if (INERT.has(program)) return;
  for (const option of parsed.options) {
    const hazard = OPTIONS.get(option);
    if (hazard) reportHazard(scan, hazard, `${program} ${option}`, line);
  }
  const verb = !HAS_NO_VERBS.has(program) && findVerb(program, parsed);
  if (verb) reportHazard(scan, verb.hazard, [program, ...verb.words].join(" "), line);
}

/** The words that name a use, if the rule fits. */
function matchRule({ after, option, saying }: HazardRule, parsed: Arguments): string[] | undefined {
  const length = subcommandLength(parsed, after);
  if (length === undefined || (option && !hasOption(parsed, option))) return undefined;
  const said = saying?.exec(parsed.all.join(" ").slice(0, MAX_VALUE_LENGTH));
  if (saying && !said) return undefined;
  return [...parsed.operands.slice(0, length), ...option?.split(" ", 1) ?? [], ...said ?? []];
}

function isScratchPath(path: string): boolean {
  return isScratch({ tool: "fs.write", detail: pathOf(path) ?? "*" });
}

/** The subcommands up to a hazardous verb, which may be part of one: `delete-bucket`, `db:drop`. */
function findVerb(
  program: string,
  parsed: Arguments,
): { hazard: Hazard; words: string[] } | undefined {
  const { all, operands, positions } = parsed, words: string[] = [];
  for (const [at, word] of operands.slice(0, MAX_OPERANDS).entries()) {
    const verb = SUBCOMMAND.exec(word)?.[1]?.toLowerCase() ?? "", hazard = VERBS.get(verb);
    if (hazard) {
      const isUninstall = hazard === "destroy" && MANAGES_PACKAGES.has(program) &&
        words[0] !== "run";
      const noun = NOUN_FOLLOWS.has(program) && NOUN.exec(operands[at + 1] ?? "");
      return isUninstall ? undefined : { hazard, words: [...words, word, ...noun || []] };
    }
    // What follows an option is probably its value, and a word with a digit a name.
    if (/^-[^=]*$/.test(all[(positions[at] ?? 0) - 1] ?? "")) continue;
    if (!verb || ENDS_SEARCH.has(verb)) return undefined;
    if (!/-\d/.test(word)) words.push(word);
  }
  return undefined;
}
