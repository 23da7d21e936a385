import { expansionsOf } from "../../lib/core/shell/parse.ts";

/** Every command, those in subshells and substitutions included, each before those inside it. */
export function allCommands(commands) {
  return commands.flatMap((command) => [
    command,
    ...allCommands(command.subshell ?? []),
    ...expansionsOf(command).flatMap((part) => allCommands(part.commands ?? [])),
  ]);
}
