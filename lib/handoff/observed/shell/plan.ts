// Reads a shell command for what its output could hold. A plan credits nothing: only the output
// that was delivered does.

import type { Script } from "../../../agents/calls.ts";
import { patchedFiles } from "../../../agents/codex/tools.ts";
import { attempt, WaybillError } from "../../../core/errors.ts";
import { MIB } from "../../../core/limits.ts";
import { basename } from "../../../core/paths.ts";
import { hasOption, splitArguments } from "../../../core/shell/arguments.ts";
import {
  type Command,
  expansionsOf,
  parseShell,
  pipelines,
  type Word,
} from "../../../core/shell/parse.ts";
import { unwrap } from "../../../core/shell/wrappers.ts";
import { MAX_PATH_LENGTH } from "../../tree.ts";
import type { Access } from "../log/events.ts";
import { filesCreatedBy, roleOf } from "./programs.ts";
import { EVERY_LINE, type Filter, filterOf, type Selector } from "./selection.ts";
import { type Disk, expandWord, type Scope } from "./words.ts";

/** Past any of these, a command counts as an unknown program. */
const MAX_SCRIPT_LENGTH = MIB, MAX_SHELL_DEPTH = 8, MAX_STAGES = 32, MAX_ARGUMENTS = 20_000;

/** A file that is printed. */
export interface View {
  path: string;
  /** Which of its lines, in the order of the pipeline. Absent where the command does not say. */
  chain?: Selector[];
  /** Where `chain` is absent, the part of it that is known: no other line can come out. */
  within?: Selector[];
  numbered: boolean;
  /** It went through a program that leaves no word to recognise. */
  isEncoded?: boolean;
  /** An earlier command of the same script wrote it. */
  wasWritten?: boolean;
}

/** What a stream of output could hold. */
export interface Flow {
  views: View[];
  /** The arguments of programs that could print anything, one entry for each. */
  unknown: { cwd: string; words: string[]; onlyQuotes?: boolean }[];
  /** For each search whose hits it holds, whether they look just like the file's lines. */
  searches: { bare: boolean }[];
}

interface Plan extends Flow {
  /** Files that are used without being shown. */
  touches: { access: Access; path: string }[];
}

export function planScripts(scripts: readonly Script[], cwd: string, disk: Disk): Plan {
  const planner = new Planner(disk);
  const flows = scripts.map(({ command, cwd: own }) => {
    const scope = { cwd: disk.resolve(cwd, own ?? "."), variables: new Map() };
    return typeof command === "string"
      ? planner.script(command, scope)
      : planner.program(command, NOTHING, scope);
  });
  return { ...together(flows), touches: planner.touches };
}

const NOTHING: Flow = { views: [], unknown: [], searches: [] };

function together(flows: readonly Partial<Flow>[]): Flow {
  return {
    views: flows.flatMap((flow) => flow.views ?? []),
    unknown: flows.flatMap((flow) => flow.unknown ?? []),
    searches: flows.flatMap((flow) => flow.searches ?? []),
  };
}

/** What is left to know once a flow has gone through a program that could do anything. */
function obscured(flow: Flow, cwd: string, words: readonly string[] = []): Flow {
  const unknown = [{ cwd, words: [...words, ...flow.views.map(({ path }) => path)] }];
  return together([{ ...flow, views: [] }, { unknown }]);
}

class Planner {
  readonly touches: Plan["touches"] = [];
  private readonly written = new Set<string>();
  private depth = 0;
  private argumentCount = 0;

  constructor(private readonly disk: Disk) {}

  script(text: string, scope: Scope): Flow {
    const fits = text.length <= MAX_SCRIPT_LENGTH && this.depth < MAX_SHELL_DEPTH;
    const commands = fits ? attempt(() => parseShell(text)) : undefined;
    if (!commands || commands instanceof WaybillError) {
      return obscured(NOTHING, scope.cwd, [text]);
    }
    this.depth++;
    const flow = this.commands(commands, { ...scope });
    this.depth--;
    return flow;
  }

  private commands(commands: readonly Command[], scope: Scope): Flow {
    return together(
      pipelines(commands).map((stages) => {
        if (stages.length <= MAX_STAGES) {
          return stages.reduce((input, stage) => this.stage(stage, input, scope), NOTHING);
        }
        const words = stages.flatMap((stage) => stage.words.map(({ text }) => text));
        return obscured(NOTHING, scope.cwd, words);
      }),
    );
  }

  private stage(command: Command, piped: Flow, scope: Scope): Flow {
    const isSpent = (): boolean => this.argumentCount > MAX_ARGUMENTS;
    if (isSpent()) return obscured(piped, scope.cwd, command.words.map(({ text }) => text));
    const expand = (word: Word): string[] => {
      const texts = isSpent() ? [word.text] : expandWord(word, scope, this.disk);
      this.argumentCount += texts.length;
      return texts;
    };
    for (const { name, value } of command.assignments) scope.variables.set(name, expand(value));
    if (command.keywords.at(-1) === "for") {
      const [name, , ...values] = command.operands;
      if (name) scope.variables.set(name.text, values.flatMap(expand));
    }

    let input = piped, isDiverted = false;
    const documents: string[] = [];
    for (const { operator, descriptor, target, body } of command.redirections) {
      const paths = body ? [] : expand(target);
      if (body) documents.push(body.text);
      else if (operator === "<") input = together([{ views: this.viewsOf(paths, scope) }]);
      else if (/^&?>[>|]?$/.test(operator) && !/^\/dev\/(?:std|tty|fd)/.test(target.text)) {
        isDiverted ||= (descriptor ?? 1) === 1;
        this.touch("write", paths, scope);
      }
    }
    const substituted = together(
      expansionsOf(command).map((part) =>
        part.kind === "command" ? this.commands(part.commands, { ...scope }) : {}
      ),
    );
    const own = command.subshell
      ? together([input, this.commands(command.subshell, { ...scope })])
      : this.program(command.words.flatMap(expand), input, scope, documents);
    if (isDiverted) return NOTHING;
    return together([
      own,
      substituted.views.length > 0 ? obscured(substituted, scope.cwd) : substituted,
    ]);
  }

  program(given: readonly string[], input: Flow, scope: Scope, documents: string[] = []): Flow {
    const { words: [path, ...args], wrappers } = unwrap(given);
    // `done < file` has no words, and feeds a loop that may print it.
    if (path === undefined) return input.views.length > 0 ? obscured(input, scope.cwd) : input;
    const program = basename(path);
    const role = roleOf(program, args);
    const parsed = splitArguments(program, args);
    const filter = role === "view" || role === "encode"
      ? {
        files: parsed.operands.filter((word) => this.isInput(word, scope)),
        encodes: role === "encode",
      }
      : filterOf(program, args);
    if (filter && wrappers.includes("xargs")) return obscured(NOTHING, scope.cwd, args);
    if (filter) return this.filter(filter, input, scope);

    if (program === "cd" || program === "pushd") this.changeFolder(parsed.operands[0], scope);
    if (program === "tee") {
      this.touch("write", parsed.operands, scope);
      return input;
    }
    if (/^apply_?patch$/.test(program)) {
      this.touch("write", patchedFiles([...args, ...documents].join("\n")), scope);
      return NOTHING;
    }
    switch (role) {
      case "quiet":
        this.touch("write", filesCreatedBy(program, args), scope);
        return NOTHING;
      case "search":
      case "hash":
      case "list": {
        const files = [...parsed.operands, ...input.views.map((view) => view.path)];
        this.touch(role, files.filter((file) => this.kindOf(file, scope)), scope);
        const bare = !hasOption(parsed, "-n -l -c --line-number --files");
        return role === "search" ? together([{ searches: [{ bare }] }]) : NOTHING;
      }
      case "checker":
        return together([
          obscured(input, scope.cwd),
          { unknown: [{ cwd: scope.cwd, words: args, onlyQuotes: true }] },
        ]);
      case "shell": {
        const flag = args.findIndex((word) => /^-[a-z]{0,8}c[a-z]{0,8}$/.test(word));
        const script = flag < 0 ? documents[0] : args[flag + 1];
        if (script !== undefined) return together([input, this.script(script, scope)]);
      }
    }
    // To run a script is not to show it.
    const runs = role && !args[0]?.startsWith("-") ? 1 : 0;
    return obscured(input, scope.cwd, [...args.slice(runs), ...documents]);
  }

  /** Tells a program's inputs from its other arguments, such as the expression of `jq`. */
  private isInput(word: string, scope: Scope): boolean {
    return word === "-" || this.kindOf(word, scope) === "file";
  }

  private filter(filter: Filter, piped: Flow, scope: Scope): Flow {
    const files = filter.files.filter((file) => file !== "-");
    if (filter.inPlace) {
      this.touch("write", files, scope);
      return NOTHING;
    }
    const readsPipe = files.length === 0 || filter.files.includes("-");
    const input = together([readsPipe ? piped : {}, { views: this.viewsOf(files, scope) }]);
    const isOneStream = input.views.length === 1 && input.unknown.length === 0;
    const keepsRange = isOneStream || filter.select === EVERY_LINE ||
      (filter.perFile && !readsPipe);
    const select = keepsRange ? filter.select : undefined;
    const views = input.views.map((view) => ({
      ...view,
      chain: view.chain && select && [...view.chain, select],
      within: view.chain ?? view.within,
      numbered: view.numbered || filter.numbers === true,
      isEncoded: view.isEncoded || filter.encodes,
    }));
    return { ...input, views };
  }

  /** A hook reports the folder after the command, in which its `cd` has already happened. */
  private changeFolder(target: string | undefined, scope: Scope): void {
    const folder = this.disk.resolve(scope.cwd, target ?? "~");
    const isDone = !this.disk.kindOf(folder) &&
      scope.cwd.endsWith(folder.slice(scope.cwd.length)) && folder.startsWith(`${scope.cwd}/`);
    if (!isDone && folder.length <= MAX_PATH_LENGTH) scope.cwd = folder;
  }

  private viewsOf(paths: readonly string[], scope: Scope): View[] {
    return paths.filter((path) => path !== "/dev/null")
      .map((path) => this.disk.resolve(scope.cwd, path))
      .map((path) => ({ path, chain: [], numbered: false, wasWritten: this.written.has(path) }));
  }

  private kindOf(path: string, scope: Scope): string | undefined {
    return this.disk.kindOf(this.disk.resolve(scope.cwd, path));
  }

  private touch(access: Access, paths: readonly string[], scope: Scope): void {
    for (const path of paths) {
      // What is left unexpanded is no path, and could be any text.
      if (/^~|[$`\n]|^$/.test(path)) continue;
      const absolute = this.disk.resolve(scope.cwd, path);
      this.touches.push({ access, path: absolute });
      if (access === "write") this.written.add(absolute);
    }
  }
}
