// What running one program with its arguments amounts to, whichever language asked for it.

import { byProgram, names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import {
  type Arguments,
  splitArguments,
  subcommandLength,
  valuesOf,
} from "../../../core/shell/arguments.ts";
import { isLookUp, wrappedBy } from "../../../core/shell/wrappers.ts";
import { reportUse } from "../report.ts";
import {
  CMDLETS,
  INERT,
  INERT_MODULES,
  NOT_PROGRAMS,
  SHELLS,
  WELL_KNOWN,
} from "./program_names.ts";
import { PROGRAM_RULES, type ProgramRule, UNGUARDED } from "./program_rules.ts";
import { scanMentions } from "./mentions.ts";
import type { Language, Scan } from "../scan.ts";
import { HOLE, hostOf, isUrl } from "../../details.ts";

const RULES = byProgram(PROGRAM_RULES);
const TAKES_PATHS = names("git rm cp mv chmod mkdir shellcheck");
const RUNNERS = names("npx pnpx bunx uvx");
const SETUP_FILE = /^(?:activate|env|.*setup\.\w+|\..*|nvm\.sh)$/;
/** A script that is kept among tools. Any other that an example runs stands for the reader's own. */
const KEPT_SCRIPT =
  /(?:^|\/)(?:scripts?|tools|bin|hooks|skills|\ue000)\/(?:.*\/)?[\w.-]+\.(?:py|[cm]?js|ts)$/;
const DATA_FILE = /\.(?:md|json|ya?ml|txt|toml|html|csv|log|xml|png|pdf|lock|env|h|bin|conf|cfg)$/;
/** `your_command` and `cmd1` stand for a program, and `doc.querySelector` is code. */
const STAND_IN =
  /^(?:(?:my|your|some)[_-](?:command|function)|(?:cmd|command|arg)\d+)$|\.[a-z]+[A-Z]|\.(?:length|log|push|map|get)$|^mcp__|^your[_-]/;
const REMOTE = /^(?:[^\s/@:]+@)?[^\s/@:]{2,}:/;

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
  if (!word || (scan.strength === "example" && !isPlausible(word))) return [];
  const parsed = argumentsOf(family, args);
  const script = SHELLS.has(family) || family === "source" || family === "."
    ? parsed.values.some(({ option }) => option === "-c") ? undefined : parsed.operands[0]
    : undefined;
  // The code that an example hands to a shell is all there is to it.
  const isSyntax = scan.strength === "example" && SHELLS.has(family) &&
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

  const wrapped = scanWrapped(family, parsed, call, scan);
  if (wrapped) return wrapped;
  const unguarded = !INERT.has(name) && !isLocal(name, scan) && UNGUARDED.exec(args.join(" "))?.[1];
  if (unguarded) {
    scan.report("exec.shell", `${family} ${unguarded} (an agent without permission checks)`, line);
  }
  applyRules(family, parsed, line, scan);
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
  scan.report("exec.shell", /^(?!-)[\p{L}\w@.+:-]{1,100}$/u.test(name) ? name : undefined, line);
}

function applyRules(family: string, parsed: Arguments, line: number, scan: Scan): void {
  for (const rule of RULES.get(family) ?? []) {
    const skipped = subcommandLength(parsed, rule.after), { given, tool } = rule;
    if (skipped === undefined || (given && !parsed.options.some((o) => given.test(o)))) continue;
    const targets = targetsOf(rule, parsed, parsed.operands.slice(skipped));
    for (const target of targets) {
      const registry = tool === "package.install" && /^(?:docker|podman)$/.test(family) &&
        /^[^/.]+\.[^/]+\//.test(target);
      if (registry) scan.report("network.fetch", hostOf(target), line);
      reportUse(scan, tool, target, line);
    }
    const hasUrl = tool === "network.fetch" && valuesOf(parsed, "--url").length > 0;
    if (targets.length === 0 && !rule.optional && !hasUrl) scan.report(tool, undefined, line);
  }
}

function targetsOf({ takes, tool }: ProgramRule, parsed: Arguments, all: string[]): string[] {
  const operands = tool === "network.fetch" && takes === "all" ? addresses(all) : all;
  switch (takes) {
    case "all":
      return operands;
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
    case "nothing":
      return [];
    default:
      return valuesOf(parsed, takes);
  }
}

/** Beside a full URL, a bare word is the value of some option that the table does not list. */
function addresses(operands: string[]): string[] {
  const urls = operands.filter(isUrl);
  return urls.length > 0 ? urls : operands.filter((word) => /[.:/]|^localhost$/.test(word));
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
  applyRules(family, own, line, scan);
  scanMentions(family, own, line, scan);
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
    applyRules(program, argumentsOf(program, rest), line, scan);
  }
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
