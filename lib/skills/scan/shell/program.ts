// What running one program with its arguments amounts to, whichever language asked for it.

import { names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import { type Arguments, splitArguments, valuesOf } from "../../../core/shell/arguments.ts";
import { isLookUp, wrappedBy } from "../../../core/shell/wrappers.ts";
import { RUNS_AS_ROOT } from "../../capability.ts";
import { scanEffects } from "./effects.ts";
import { scanHazards } from "./hazards.ts";
import { cmdletName, scanCmdlet } from "../powershell/cmdlets.ts";
import { reportHazard } from "../report.ts";
import {
  CMDLETS,
  INERT,
  INERT_MODULES,
  NOT_PROGRAMS,
  SHELLS,
  SQL_CLIENTS,
  WELL_KNOWN,
} from "./program_names.ts";
import { UNGUARDED } from "./program_rules.ts";
import { scanMentions } from "./mentions.ts";
import type { Language, Scan } from "../scan.ts";
import { HOLE } from "../../details.ts";

const TAKES_PATHS = names("git rm cp mv chmod mkdir shellcheck");
const POWERSHELLS = names("pwsh powershell");
const RUNNERS = names("npx pnpx bunx uvx");
const PROGRAM_NAME = /^(?!-)[\p{L}\w@.+:-]{1,100}$/u;
const SETUP_FILE = /^(?:activate|env|.*setup\.\w+|\..*|nvm\.sh)$/;
/** A script that is kept among tools. Any other that an example runs stands for the reader's own. */
const KEPT_SCRIPT =
  /(?:^|\/)(?:scripts?|tools|bin|hooks|skills|\ue000)\/(?:.*\/)?[\w.-]+\.(?:py|[cm]?js|ts)$/;
const DATA_FILE = /\.(?:md|json|ya?ml|txt|toml|html|csv|log|xml|png|pdf|lock|env|h|bin|conf|cfg)$/;
/** `your_command` and `cmd1` stand for a program, and `doc.querySelector` is code. */
const STAND_IN =
  /^(?:(?:my|your|some)[_-](?:command|function)|(?:cmd|command|arg)\d+)$|\.[a-z]+[A-Z]|\.(?:length|log|push|map|get)$|^mcp__|^your[_-]/;

interface Invocation {
  /** The program and its arguments, with holes for what is not known. */
  argv: readonly string[];
  line: number;
  /** A here-document. */
  input?: { text: string; line: number };
}

/** The name that rules know a program by: `/usr/bin/python3.12` is `python`. */
export function familyOf(program: string): string {
  const name = program.includes("/") ? basename(program) : program;
  const bare = name.endsWith(".exe") ? name.slice(0, -".exe".length) : name;
  return bare.startsWith("p") ? bare.replace(/^(python|pip)[\d.]+$/, "$1") : bare;
}

function argumentsOf(family: string, args: readonly string[]): Arguments {
  return splitArguments(family, args, { pastDashes: true });
}

export function interpreterLanguage(family: string): Language | undefined {
  if (SHELLS.has(family) || family === "su") return "shell";
  return family === "python" ? "python" : family === "node" ? "javascript" : undefined;
}

/** Whether the first word of a line in an example can be a program, rather than prose or output. */
function isPlausible(word: string): boolean {
  const name = basename(word);
  if (WELL_KNOWN.has(familyOf(name)) || INERT.has(name) || CMDLETS.has(name)) return true;
  if (DATA_FILE.test(name) || STAND_IN.test(name)) return false;
  if (/^[.~\ue000]*\/.*\/|^[.~\ue000]+\//.test(word)) return /^\w[\w.+-]*$/.test(name);
  if (word.includes("/")) {
    return /^\w[\w.-]*\.(?:sh|py|[cm]?js|ts|rb)$/.test(name) ||
      /(?:^|\/)(?:bin|scripts)\//.test(word);
  }
  return /^\d?[a-z](?:[\w.+-]*[\w+])?$/.test(name) && !NOT_PROGRAMS.has(name);
}

/**
 * Reports a program, what its rules say of its arguments, and any command or code that it runs.
 *
 * @returns The command that does the work, past wrappers such as `sudo`.
 */
export function scanProgram(call: Invocation, scan: Scan): readonly string[] {
  const { argv: [word = "", ...args], line } = call, name = basename(word), family = familyOf(word);
  if (!word || (scan.isExample && !isPlausible(word))) return [];
  const cmdlet = CMDLETS.has(word) && cmdletName(word);
  if (cmdlet) {
    scanCmdlet(cmdlet, args, line, scan.since(2));
    return call.argv;
  }
  const parsed = argumentsOf(family, args);
  const script = SHELLS.has(family) || family === "source" || family === "."
    ? parsed.values.some(({ option }) => option === "-c") ? undefined : parsed.operands[0]
    : undefined;
  // The code that an example hands to a shell is all there is to it.
  const isSyntax = scan.isExample && SHELLS.has(family) &&
    parsed.options.includes("-c");
  if (!INERT.has(name) && !isSyntax && !(script && isLocal(basename(script), scan))) {
    reportProgram(name, line, scan);
  }
  if (
    script && /^\w[\w.+-]*\.\w*sh$/.test(basename(script)) && !SETUP_FILE.test(basename(script))
  ) {
    reportProgram(basename(script), line, scan);
  }
  if (args.length === 1 && /^(?:--version|--help|-V|-h)$/.test(args[0] ?? "")) return call.argv;
  if (args.length === 0 && !call.input) {
    if (!isLocal(name, scan)) scanEffects(family, parsed, line, scan);
    return call.argv;
  }

  const wrapped = scanWrapped(family, parsed, call, scan);
  if (wrapped) return wrapped;
  const unguarded = !INERT.has(name) && !isLocal(name, scan) && UNGUARDED.exec(args.join(" "))?.[1];
  if (unguarded) reportHazard(scan, "unguarded", `${family} ${unguarded}`, line);
  // What follows the package that a runner starts is that package's own.
  const own = RUNNERS.has(family)
    ? argumentsOf(family, args.slice(0, (parsed.positions[0] ?? Infinity) + 1))
    : parsed;
  if (PROGRAM_NAME.test(family) && !isLocal(name, scan)) {
    scanEffects(family, own, line, scan);
    if (call.input && SQL_CLIENTS.has(family)) {
      scanHazards(family, argumentsOf("", [call.input.text]), call.input.line, scan);
    }
  }
  scanMentions(family, parsed, line, scan);
  scanInlineCode(family, parsed, call, scan);
  scanHandedOn(family, call, scan);
  return call.argv;
}

/** Many programs run what follows `--`, as in `doppler run -- make`. To others it is a path. */
function scanHandedOn(family: string, { argv, line }: Invocation, scan: Scan): void {
  const start = argv.indexOf("--") + 1, next = argv[start] ?? "";
  if (start === 0 || INERT.has(family) || TAKES_PATHS.has(family)) return;
  if (WELL_KNOWN.has(familyOf(next)) || next.endsWith(".sh")) {
    scanProgram({ argv: argv.slice(start), line }, scan.inner());
  }
}

/** The skill's own code is scanned where it stands. Only starting it unasked is news. */
function isLocal(name: string, scan: Scan): boolean {
  return scan.strength !== "auto" && scan.localNames.has(name) && !WELL_KNOWN.has(name);
}

function reportProgram(name: string, line: number, scan: Scan): void {
  if (isLocal(name, scan)) return;
  scan.report("exec.shell", PROGRAM_NAME.test(name) ? name : undefined, line);
}

function scanWrapped(
  family: string,
  parsed: Arguments,
  call: Invocation,
  scan: Scan,
): readonly string[] | undefined {
  const args = call.argv.slice(1), { line } = call;
  if (isLookUp([family, ...args])) return [];
  const wrapper = wrappedBy(family, parsed);
  if (!wrapper) return undefined;
  const own = argumentsOf(family, args.slice(0, wrapper.start)), argv = args.slice(wrapper.start);
  scanEffects(family, own, line, scan);
  scanMentions(family, own, line, scan);
  const elevated = RUNS_AS_ROOT.has(family) && familyOf(argv[0] ?? "");
  if (elevated && PROGRAM_NAME.test(elevated)) {
    reportHazard(scan, "escalate", `sudo ${elevated}`, line);
  }
  if (wrapper.joins) scan.read("shell", argv.join(" ").replaceAll("\n", ";"), line);
  // `uv run tool.py` starts Python, not a program of that name.
  else if (!wrapper.after || !/\.py$/.test(argv[0] ?? "")) {
    return scanProgram({ ...call, argv }, scan.inner());
  } else {
    if (KEPT_SCRIPT.test(argv[0] ?? "")) reportProgram(basename(argv[0] ?? ""), line, scan);
    scanMentions(family, argumentsOf("", argv), line, scan);
  }
  return call.argv;
}

/** `bash -c`, `python -c`, `python -m`, `node -e`, `find -exec`, `trap`, and code on standard input. */
function scanInlineCode(family: string, parsed: Arguments, call: Invocation, scan: Scan): void {
  const { argv, line, input } = call, language = interpreterLanguage(family);
  const [operand] = parsed.operands;
  if (family === "trap" && operand && parsed.operands.length > 1) scan.read("shell", operand, line);
  if (RUNNERS.has(family) && operand) {
    // The package is reported already. What it is told to do, as in `npx playwright install`, is not.
    const program = operand.replace(/(?<=.)@.*/, ""),
      rest = argv.slice((parsed.positions[0] ?? 0) + 2);
    if (PROGRAM_NAME.test(program)) scanEffects(program, argumentsOf(program, rest), line, scan);
  }
  const commandAt = POWERSHELLS.has(family)
    ? argv.findIndex((word) => /^-c(?:ommand)?$/i.test(word))
    : -1;
  if (commandAt >= 0) scan.read("powershell", argv.slice(commandAt + 1).join(" "), line);
  if (family === "ssh" && input) scan.read("shell", input.text, input.line);
  if (family === "find") {
    const starts = argv.flatMap((word, at) => /^-(?:exec|ok)(?:dir)?$/.test(word) ? [at + 1] : []);
    starts.forEach((start, index) => {
      const rest = argv.slice(start, starts[index + 1]),
        end = rest.findIndex((w) => w === ";" || w === "+");
      scanProgram({ argv: end < 0 ? rest : rest.slice(0, end), line }, scan.inner());
    });
  }
  if (!language) return;
  const firstOperand = (parsed.positions[0] ?? Infinity) + 1, moduleAt = argv.indexOf("-m") + 1;
  if (language === "python" && moduleAt > 0 && moduleAt < firstOperand) {
    const module = argv[moduleAt] ?? "", [root = ""] = module.split(".");
    const isOwn = scan.localNames.has(`${module.slice(module.lastIndexOf(".") + 1)}.py`);
    if (!INERT_MODULES.has(root) && !(isOwn && scan.strength !== "auto")) {
      const program = module === "http.server" ? module : root;
      scanProgram({ argv: [program, ...argv.slice(moduleAt + 1)], line }, scan.inner());
    }
    return;
  }
  const [code] = valuesOf(parsed, language === "javascript" ? "-e -p --eval --print" : "-c");
  if (code !== undefined) scan.read(language, code, line);
  else if (input && (!operand || operand === "-")) scan.read(language, input.text, input.line);
  else if (
    operand && (scan.strength === "auto" ? !operand.endsWith(HOLE) : KEPT_SCRIPT.test(operand))
  ) {
    reportProgram(basename(operand), line, scan);
  }
}
