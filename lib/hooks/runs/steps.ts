// A command line as the programs that it runs: where each runs, and what the line's exit code says
// of it. Whatever is not understood makes a fact unknown, and never makes it true.

import { basename, resolve } from "../../core/paths.ts";
import { splitArguments } from "../../core/shell/arguments.ts";
import { type Command, expansionsOf, parseShell, pipelines } from "../../core/shell/parse.ts";
import { unwrap } from "../../core/shell/wrappers.ts";

/** One program that a command line runs. Those that only set the shell up are left out. */
export interface Step {
  /** The assignments and wrappers before the program, such as `CI=1 timeout 60`. */
  lead: string[];
  words: string[];
  /** The words that the shell will expand, so that their values are unknown. */
  variable: string[];
  /** Absolute. `undefined` after a `cd` to a place that cannot be told. */
  folder?: string;
  /** If the whole line exits with 0, this ran and did so too. */
  sharesSuccess: boolean;
  inBackground: boolean;
  /** The seconds that a `timeout` around it allows. Infinite where they cannot be told. */
  timeLimit?: number;
}

type Setting = Omit<Step, "lead" | "words" | "variable">;

const SET_UP = new Set("cd pushd popd source . export unset set ulimit umask exit".split(" "));
/** After one of these, the line can exit with 0 whatever the later commands are, or do. */
const TAKES_OVER = new Set("trap eval alias exec return".split(" "));
/** Wrappers that may not run their command, or not wait for it. */
const LOOSE_WRAPPERS = new Set(["xargs", "setsid"]);
const MOVING_OPTION = /^(?:-C|--chdir|--cwd|--directory|--prefix|--project)/;
const SHELL = /^(?:ba|da|z)?sh$/;
const SCRIPT_OPTION = /^-[eilux]*c$/;
const NO_EXECUTION = /^(?:-[a-mo-z]*n|noexec)/;
const OPENS_BLOCK = new Set("if while until for select case {".split(" "));
const CLOSES_BLOCK = new Set("fi done esac }".split(" "));
const MAX_SHELL_NESTING = 4;
const SECONDS_IN = new Map([["", 1], ["s", 1], ["m", 60], ["h", 3600], ["d", 86400]]);

/** @param home What `~` and `$HOME` stand for. */
export function stepsOf(line: string, folder: string, home?: string): Step[] {
  const reader = new StepReader(home);
  reader.readList(parseShell(line), { folder, sharesSuccess: true, inBackground: false }, 0);
  return reader.steps;
}

class StepReader {
  readonly steps: Step[] = [];

  constructor(private readonly home: string | undefined) {}

  /** @param shells How many `sh -c` lie around the list. */
  readList(commands: readonly Command[], outer: Setting, shells: number): void {
    const groups = pipelines(commands), endings = endingsOf(groups);
    let { folder, sharesSuccess: isIntact } = outer, openBlocks = 0, hasPipefail = false;
    for (const [index, group] of groups.entries()) {
      const isFallback = groups[index - 1]?.at(-1)?.next === "||";
      const { decidesExit = false, inBackground = false } = endings[index] ?? {};
      const isNegated = group[0]?.keywords.includes("!");
      for (const command of group) {
        openBlocks += command.keywords.filter((word) => OPENS_BLOCK.has(word)).length -
          command.keywords.filter((word) => CLOSES_BLOCK.has(word)).length;
        const isSure = !isFallback && openBlocks === 0;
        this.readCommand(command, {
          folder,
          sharesSuccess: isIntact && isSure && decidesExit && !isNegated &&
            (hasPipefail || command === group.at(-1)),
          inBackground: outer.inBackground || inBackground,
          timeLimit: outer.timeLimit,
        }, shells);

        if (group.length > 1 || inBackground) continue;
        const [program = "", ...args] = command.words.map(({ text }) => text);
        if (command.defines !== undefined || TAKES_OVER.has(program)) isIntact = false;
        if (program === "exit" && !passesFailureOn(args, isFallback)) isIntact = false;
        if (program === "set" && args.some((word) => NO_EXECUTION.test(word))) isIntact = false;
        if (program === "set" && args.includes("pipefail")) {
          hasPipefail = isSure && !args.includes("+o");
        }
        if (["cd", "pushd", "popd"].includes(program)) {
          folder = isSure ? this.destination(command, folder) : undefined;
        }
      }
    }
  }

  private readCommand(command: Command, setting: Setting, shells: number): void {
    for (const part of expansionsOf(command)) {
      if (part.kind !== "command") continue;
      this.readList(part.commands, { ...setting, sharesSuccess: false }, shells);
    }
    if (command.subshell) return this.readList(command.subshell, setting, shells);

    const written = command.words.map(({ text }) => text), { words, wrappers } = unwrap(written);
    const [program, option = "", script] = words;
    if (program === undefined || SET_UP.has(program)) return;
    const wrapping = written.slice(0, written.length - words.length);
    const own: Setting = {
      folder: wrapping.some((word) => MOVING_OPTION.test(word)) ? undefined : setting.folder,
      sharesSuccess: setting.sharesSuccess && !wrappers.some((name) => LOOSE_WRAPPERS.has(name)),
      inBackground: setting.inBackground,
      timeLimit: timeLimitOf(wrapping) ?? setting.timeLimit,
    };
    const isScript = SHELL.test(basename(program)) && SCRIPT_OPTION.test(option);
    if (isScript && script !== undefined && shells < MAX_SHELL_NESTING) {
      return this.readList(parseShell(script), own, shells + 1);
    }
    const assignments = command.assignments.map(({ name, value }) => `${name}=${value.text}`);
    const variable = command.words.filter(({ literal }) => !literal).map(({ text }) => text);
    this.steps.push({ lead: [...assignments, ...wrapping], words: [...words], variable, ...own });
  }

  private destination({ words }: Command, from: string | undefined): string | undefined {
    const target = words.slice(1).find(({ text }) => !/^(?:-[LP]|--)$/.test(text));
    if (!target || target.glob || target.text === "-") return undefined;
    const known = new Map([["HOME", this.home], ["PWD", from]]);
    const pieces = target.parts.map((part) => {
      if (part.kind === "text") return part.text;
      return part.kind === "variable" && !part.operator ? known.get(part.name) : undefined;
    });
    if (pieces.includes(undefined)) return undefined;
    const path = pieces.join("").replace(/^~(?=\/|$)/, (tilde) => this.home ?? tilde);
    return path.startsWith("/") || from !== undefined ? resolve(from ?? "/", path) : undefined;
  }
}

function timeLimitOf(wrapping: readonly string[]): number | undefined {
  const at = wrapping.findIndex((word) => basename(word) === "timeout");
  if (at < 0) return undefined;
  const [duration = ""] = splitArguments("timeout", wrapping.slice(at + 1)).operands;
  const [, amount, unit = ""] = /^([\d.]+)([smhd]?)$/.exec(duration) ?? [];
  // A duration of 0 sets no limit.
  return Number(amount) * (SECONDS_IN.get(unit) ?? 1) || Infinity;
}

/** For each pipeline: whether only `&&` leads from it to the line's end, and whether to an `&`. */
function endingsOf(
  groups: readonly Command[][],
): { decidesExit: boolean; inBackground: boolean }[] {
  let decidesExit = true, inBackground = false;
  return groups.toReversed().map((group, fromEnd) => {
    const next = group.at(-1)?.next;
    decidesExit &&= next === (fromEnd === 0 ? ";" : "&&");
    inBackground = next === "&" || (inBackground && next !== ";");
    return { decidesExit, inBackground };
  }).reverse();
}

/** `cd build || exit` and `exit 1` cannot end the line with 0. */
function passesFailureOn([code]: readonly string[], isFallback: boolean): boolean {
  return code === undefined ? isFallback : /^[1-9]\d?$/.test(code);
}
