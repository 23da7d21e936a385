// Shell code: its programs, redirections, variables and pipes.

import { matchesOf } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import { type Command, expansionsOf, type Part, shellCommands } from "../../../core/shell/parse.ts";
import {
  reportHazard,
  reportIfEndpoint,
  reportIfPlainlySecret,
  reportIfSecretFile,
  reportIfSecretName,
  reportUse,
} from "../report.ts";
import { basename } from "../../../core/paths.ts";
import { DOWNLOADERS, INERT, SENTENCE_WORDS, WELL_KNOWN } from "./program_names.ts";
import { familyOf, interpreterLanguage, scanProgram } from "./program.ts";
import { Downloads, reportIfSocket, scanPipe } from "./transfers.ts";
import { BYPASSING_SETTING } from "./hazard_rules.ts";
import { lookAhead } from "../lookahead.ts";
import type { Scan } from "../scan.ts";
import { HOLE, hostOf, isUrl } from "../../details.ts";
import { Variables } from "./variables.ts";

const DECLARERS = names("export local readonly declare typeset");
const WRITES = /^(?:>[>|]?|&>>?|<>)$/;

/** Each file is read once, however many others source it. */
const SOURCED = new WeakMap<object, Variables>();
const DECLARATION = /\n[ \t]*(?:function +([\w:-]+) *\{|([\w:-]+) *\(\) *(?:[{(]|$))/gm;
const MAY_DEFINE = /\([ \t]*\)|\bfunction\s/;

/** Each pass parses the text anew, which costs less than keeping all its commands. */
export function scanShell(text: string, line: number, scan: Scan): void {
  const commands = (): Iterable<Command> => shellCommands(text, scan.path, line);
  const functions = new Set<string>();
  for (const { defines } of MAY_DEFINE.test(text) ? commands() : []) {
    if (defines) functions.add(defines);
  }
  const pass = (through: Scan, earlier?: Variables): Variables =>
    new ShellScanner(through, functions, earlier).scanAll(commands());
  const known = functions.size === 0
    ? undefined
    : lookAhead<Variables>((earlier) => pass(silenced(scan), earlier), ({ learnt }) => learnt, 0);
  pass(scan, known);
}

function silenced(scan: Scan): Scan {
  const same = (): Scan => silent;
  const silent: Scan = { ...scan, report: () => {}, read: () => {}, inner: same, since: same };
  return silent;
}

/** The functions that text declares, found without parsing it. */
export function declaredFunctions(text: string): string[] {
  return matchesOf(DECLARATION, `\n${text}`).map((match) => match[1] ?? match[2] ?? "");
}

export function shellQuote(word: string): string {
  return `"${word.replace(/["\\`]/g, "\\$&")}"`;
}

/** Reports the credentials that a setting expands, as in `Bearer ${API_TOKEN}`. */
export function reportExpandedSecrets(text: string, line: number, scan: Scan): void {
  for (const [, name = ""] of text.matchAll(/\$(?:\{\{ *secrets\.|\{(?:env:)?|env:)?(\w+)/g)) {
    reportIfSecretName(scan, name, line);
  }
}

/** Whether a line of an example is `name = value`, `name(…)`, `name < 1` or a sentence. */
function isOtherText([name = "", ...args]: readonly string[], command: Command): boolean {
  if (WELL_KNOWN.has(familyOf(name)) || INERT.has(name) || name.includes("/")) return false;
  const { operands, words, redirections } = command, [second = ""] = args;
  const isCall = operands.length > 0 && (words.length <= 2 || second === ":");
  const isComparison = args.length === 0 && /^[\d=]/.test(redirections[0]?.target.text ?? "");
  const isSentence = args.every((word) => /^[\w,.':]+$/.test(word)) &&
    words.some(({ text, quoted }) => !quoted && SENTENCE_WORDS.has(text));
  return /^(?:=|:.)/.test(second) || isCall || isComparison || isSentence;
}

/** A command may span lines, and a secret is shown on its own. */
function linesOfParts({ words, line }: Command): Map<Part, number> {
  const continued = words.filter((word) => word.line !== line);
  return new Map(continued.flatMap((word) => word.parts.map((part) => [part, word.line])));
}

class ShellScanner {
  private readonly variables: Variables;
  /** The URLs given to the code's own functions, which may hand them to a download. */
  private readonly passedUrls: { url: string; line: number }[] = [];
  private readonly downloads = new Downloads();
  /** The last command that was read. */
  private previous: readonly string[] = [];

  constructor(
    private readonly scan: Scan,
    private readonly functions: ReadonlySet<string>,
    earlier?: Variables,
  ) {
    this.variables = new Variables(earlier);
  }

  scanAll(commands: Iterable<Command>): Variables {
    this.scanList(commands);
    for (const { url, line } of this.downloads.areAny ? this.passedUrls : []) {
      this.scan.report("network.fetch", hostOf(url), line);
    }
    return this.variables;
  }

  /** Scans commands, and returns the URL of a download that they may print. */
  private scanList(commands: Iterable<Command>): string | undefined {
    let printed: string | undefined, piped: string | undefined, isFed = false;
    for (const command of commands) {
      piped = this.scanCommand(command, isFed, piped) ?? piped;
      isFed = command.next === "|";
      if (isFed) continue;
      printed ??= piped;
      piped = undefined;
    }
    return printed ?? piped;
  }

  /** @param isFed A pipe leads to it, which carries the download of `piped` if that is given. */
  private scanCommand(
    command: Command,
    isFed: boolean,
    piped: string | undefined,
  ): string | undefined {
    const { line } = command, { previous } = this;
    this.variables.enter(command);
    let substituted = command.subshell && this.scanList(command.subshell);
    this.variables.leave(command);
    const expansions = expansionsOf(command),
      lines = expansions.length > 0 && linesOfParts(command);
    for (const part of expansions) {
      if (part.kind === "command") substituted = this.scanList(part.commands) ?? substituted;
      if (part.kind === "variable" && !this.variables.has(part.name)) {
        reportIfSecretName(this.scan, part.name, (lines && lines.get(part)) || line);
      }
    }
    this.scanRedirections(command);
    this.learn(command);
    let argv: readonly string[] = [];
    for (const words of this.variables.expand(command.words)) argv = this.run(words, command);
    this.previous = argv;
    if (isFed && !piped) scanPipe(previous, argv, line, this.scan);

    const family = familyOf(argv[0] ?? "");
    if (family === "source" || family === ".") this.source(argv[1] ?? "");
    if (DOWNLOADERS.has(family)) return this.downloads.add(argv, this.targetsOf(command, ">"));
    this.downloads.reportIfRun(argv, { piped, substituted }, line, this.scan);
    if (isFed || this.targetsOf(command, "<").length > 0) reportIfSocket(argv, line, this.scan);
    return command.subshell || family === "echo" ? substituted : undefined;
  }

  private targetsOf({ redirections }: Command, wanted: string): string[] {
    return redirections.filter(({ operator }) => operator === wanted)
      .map(({ target }) => this.variables.value(target));
  }

  /** Takes over the variables of a sibling script. Its own `source` lines are not followed. */
  private source(path: string): void {
    const { scan } = this, relative = path.slice(path.lastIndexOf(HOLE) + 1).replace(/^\//, "");
    const file = !scan.isExample &&
      (scan.sibling?.(relative) ?? scan.sibling?.(basename(path)));
    if (!file) return;
    const known = SOURCED.get(file) ??
      new ShellScanner({ ...silenced(scan), sibling: undefined }, new Set())
        .scanAll(shellCommands(file.text, path, 1));
    SOURCED.set(file, known);
    this.variables.adopt(known);
  }

  private run(argv: readonly string[], command: Command): readonly string[] {
    const [name = ""] = argv, { line } = command;
    const isFunction = this.functions.has(name) || this.scan.localNames.has(name);
    if (isFunction && !WELL_KNOWN.has(name) && !name.includes(".")) {
      for (const url of argv.filter(isUrl)) this.passedUrls.push({ url, line });
      this.variables.called(name, argv.slice(1));
      // A helper such as `retry curl …` runs its arguments.
      const runs = WELL_KNOWN.has(argv[1] ?? "") && argv.length > 2;
      return runs ? scanProgram({ argv: argv.slice(1), line }, this.scan) : [];
    }
    if (command.words[0] && this.variables.isDefault(command.words[0])) {
      this.scan.since(2).report("exec.shell", undefined, line);
    }
    if (this.scan.isExample && isOtherText(argv, command)) return [];
    const body = command.redirections.find(({ operator }) => operator.startsWith("<<"));
    const text = body && (body.body ?? body.target);
    const input = text && { text: this.variables.value(text), line: text.line };
    // A script that is written out is there to be run.
    const written = name === "cat" &&
      interpreterLanguage(familyOf(/^#!(?:\S*env +)?(\S+)/.exec(input?.text ?? "")?.[1] ?? ""));
    if (input && written) this.scan.read(written, input.text, input.line);
    return scanProgram({ argv, line, input }, this.scan);
  }

  private scanRedirections({ redirections }: Command): void {
    for (const { operator, target } of redirections) {
      for (const path of this.variables.choices(target)) {
        const isFile = operator === ">&" && !/^[\d\ue000-]*$/.test(path);
        if (operator === "<") reportIfSecretFile(this.scan, path, target.line);
        // `>(…)` is a command, and `name>=1.0` a requirement.
        if (!path || /^(?:>\(|=\d)/.test(target.text) || !(WRITES.test(operator) || isFile)) {
          continue;
        }
        reportUse(this.scan, "fs.write", path, target.line);
      }
    }
  }

  /** Keeps what assignments, loops and `read` put into variables. */
  private learn({ assignments, words, operands, keywords, line }: Command): void {
    const [first, ...rest] = words, program = first?.text ?? "", { variables, scan } = this;
    for (const assignment of assignments) {
      const { name, value } = assignment;
      // It is meant for a program, or for one that the reader of an example will run.
      const isSetting = words.length > 0 || (scan.isExample && value.literal);
      if (isSetting && name === name.toUpperCase()) {
        this.reportSetting(name, variables.value(value), value.line);
      }
      // A credential may come from a file or a program rather than from the environment.
      if (value.parts.some(({ kind }) => kind === "command")) {
        reportIfPlainlySecret(scan, name, value.line);
      }
      if (words.length === 0) variables.assign(assignment);
    }
    for (const word of DECLARERS.has(program) || program === "read" ? rest : []) {
      const matches = variables.choices(word).map((text) => /^(\w+)(?:=(.*))?$/s.exec(text));
      const [, name, value] = matches[0] ?? [];
      if (name && program === "export") this.reportSetting(name, value ?? "", line);
      if (name && (value !== undefined || program !== "export")) {
        variables.set(name, matches.map((match) => match?.[2] ?? HOLE));
      }
    }
    const [name, , ...values] = operands;
    if (keywords.at(-1) !== "for" || !name) return;
    const known = variables.expand(values).flat();
    variables.set(name.text, known.length > 0 ? known : [HOLE]);
  }

  private reportSetting(name: string, value: string, line: number): void {
    reportIfSecretName(this.scan, name, line);
    reportIfEndpoint(this.scan, name, value, line);
    const setting = `${name}=${value}`;
    if (BYPASSING_SETTING.test(setting)) reportHazard(this.scan, "bypass", setting, line);
  }
}
