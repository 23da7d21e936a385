// The one command table. It holds data alone; each command imports its code when it runs.

import type { Command, Group } from "./command.ts";
import { EVIDENCE } from "./table/evidence.ts";
import { HANDOFF } from "./table/handoff.ts";
import { HOOK } from "./table/hook.ts";
import { SKILL } from "./table/skill.ts";
import { TOP_LEVEL } from "./table/top_level.ts";

export const GROUPS: readonly Group[] = [EVIDENCE, SKILL, HANDOFF];

export const COMMANDS: readonly Command[] = [
  ...GROUPS.flatMap((group) => group.commands),
  ...TOP_LEVEL,
  HOOK,
];

/** The command that a command line starts with, if any, and the words after its name. */
export function findCommand(args: readonly string[]): { command?: Command; rest: string[] } {
  const command = COMMANDS.find(({ name }) => name.split(" ").every((w, at) => args[at] === w));
  return { command, rest: args.slice(command?.name.split(" ").length ?? 0) };
}
