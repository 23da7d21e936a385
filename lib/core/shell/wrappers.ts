// Programs that run the command in their later arguments, such as `sudo` and `timeout`.

import { byProgram } from "../names.ts";
import { basename } from "../paths.ts";
import { type Arguments, splitArguments, subcommandLength } from "./arguments.ts";

export interface Wrapper {
  programs: string;
  /** The subcommands that must come first, as alternatives. */
  after?: string;
  /** How many operands come before the command. */
  skips?: number;
  /** The command is text for a shell. */
  joins?: true;
  /** The command sees other files than the wrapper does. */
  elsewhere?: true;
}

const WRAPPERS = byProgram<Wrapper>([
  { programs: "sudo doas env exec time nohup nice ionice setsid stdbuf command builtin busybox" },
  { programs: "xargs sshpass xvfb-run caffeinate" },
  { programs: "timeout gtimeout flock taskset", skips: 1 },
  { programs: "uv poetry pipenv pdm pixi hatch conda mamba micromamba", after: "run" },
  { programs: "bundle npm pnpm yarn", after: "exec" },
  { programs: "watch eval", joins: true },
  { programs: "chroot", skips: 1, elsewhere: true },
  {
    programs: "docker podman",
    after: "exec|run|compose exec|compose run",
    skips: 1,
    elsewhere: true,
  },
  { programs: "ssh", skips: 1, joins: true, elsewhere: true },
]);

const MAX_WRAPPERS = 16;

/** For a wrapper that is given a command: its row, and where among its arguments that starts. */
export function wrappedBy(
  program: string,
  parsed: Arguments,
): Wrapper & { start: number } | undefined {
  for (const wrapper of WRAPPERS.get(program) ?? []) {
    const own = (subcommandLength(parsed, wrapper.after) ?? Infinity) + (wrapper.skips ?? 0);
    const first = parsed.operands.findIndex((word, at) => at >= own && !/^\w+=/.test(word));
    const start = parsed.positions[first];
    if (start !== undefined) return { ...wrapper, start };
  }
  return undefined;
}

/** `command -v a` only looks `a` up. */
export function isLookUp([program, option = ""]: readonly string[]): boolean {
  return program === "command" && /^-[vV]$/.test(option);
}

/** The command that does the work on this machine's files, and the wrappers that came before it. */
export function unwrap(words: readonly string[]): { words: readonly string[]; wrappers: string[] } {
  const wrappers: string[] = [];
  while (wrappers.length < MAX_WRAPPERS && !isLookUp(words)) {
    const program = basename(words[0] ?? "");
    const found = WRAPPERS.has(program) &&
      wrappedBy(program, splitArguments(program, words.slice(1)));
    if (!found || found.joins || found.elsewhere) break;
    wrappers.push(program);
    words = words.slice(1 + found.start);
  }
  return { words, wrappers };
}
