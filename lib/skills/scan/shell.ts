// Shell code: its programs, redirections, variables and pipes.

import {
  type Command,
  expansionsOf,
  parseShell,
  type Part,
  pipelines,
  type Word,
} from "../../core/shell.ts";
import { INERT, SENTENCE_WORDS, WELL_KNOWN } from "../rules/programs.ts";
import { familyOf, interpreterLanguage, scanProgram } from "./program.ts";
import { names, type Scan } from "./scan.ts";
import {
  HOLE,
  hostOf,
  isUrl,
  MAX_VALUE_LENGTH,
  reportIfEndpoint,
  reportIfPlainlySecret,
  reportIfSecretFile,
  reportIfSecretName,
  reportUse,
  withHoles,
} from "./values.ts";

const DECLARERS = names("export local readonly declare typeset");
const DOWNLOADERS = names("curl wget aria2c http xh Invoke-RestMethod Invoke-WebRequest irm iwr");
const RUNS_TEXT = names("eval source . perl ruby php iex pwsh");
const WRITES = /^(?:>[>|]?|&>>?|<>)$/;
/** As many values of a loop's variable as are followed. */
const MOST_ALTERNATIVES = 16;

export function scanShell(text: string, line: number, scan: Scan): void {
  new ShellScanner(scan).scanAll(parseShell(text, scan.path, line));
}

/** The functions that text declares, found without parsing it. */
export function declaredFunctions(text: string): string[] {
  const declarations = /^[ \t]*(?:function +([\w:-]+) *\{|([\w:-]+) *\(\) *(?:[{(]|$))/gm;
  return Array.from(text.matchAll(declarations), (match) => match[1] ?? match[2] ?? "");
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
  /** What each variable that the code sets may hold. */
  private readonly variables = new Map<string, string[]>([["HOME", ["~"]]]);
  private readonly functions = new Set<string>();
  /** The URLs given to the code's own functions, which may hand them to a download. */
  private readonly passedUrls: { url: string; line: number }[] = [];
  private downloads = false;

  constructor(private readonly scan: Scan) {}

  scanAll(commands: readonly Command[]): void {
    for (const { defines } of commands) if (defines) this.functions.add(defines);
    this.scanList(commands);
    if (!this.downloads) return;
    for (const { url, line } of this.passedUrls) {
      this.scan.report("network.fetch", hostOf(url), line);
    }
  }

  /** Scans commands, and returns the source of a download that they may print. */
  private scanList(commands: readonly Command[]): string | undefined {
    let printed: string | undefined;
    for (const pipeline of pipelines(commands)) {
      let piped: string | undefined;
      for (const command of pipeline) piped = this.scanCommand(command, piped) ?? piped;
      printed ??= piped;
    }
    return printed;
  }

  private scanCommand(command: Command, piped: string | undefined): string | undefined {
    const { line } = command;
    let substituted = command.subshell && this.scanList(command.subshell);
    const lines = linesOfParts(command);
    for (const part of expansionsOf(command)) {
      if (part.kind === "command") substituted = this.scanList(part.commands) ?? substituted;
      if (part.kind === "variable" && !this.variables.has(part.name)) {
        reportIfSecretName(this.scan, part.name, lines.get(part) ?? line);
      }
    }
    this.scanRedirections(command);
    this.learn(command);
    let argv: readonly string[] = [];
    for (const words of this.expansions(command.words)) argv = this.run(words, command);

    const family = familyOf(argv[0] ?? ""), language = interpreterLanguage(family);
    if (DOWNLOADERS.has(family)) {
      this.downloads = true;
      return hostOf(argv.find(isUrl) ?? "") ?? "*";
    }
    // `python -m json.tool` reads a download as data. Without code of its own, it would run it.
    const code = argv.slice(1).find((word) => !word.startsWith("-"));
    const runsInput = code === undefined || argv.includes("-s") || argv[1] === "-";
    const source = runsInput ? piped ?? substituted : code === HOLE ? substituted : undefined;
    if (source && (language || RUNS_TEXT.has(family))) {
      const into = language === "shell" || /^(?:eval|source|\.)$/.test(family) ? "sh" : family;
      this.scan.report("exec.shell", `${source} | ${into} (download piped into a shell)`, line);
    }
    return command.subshell || family === "echo" ? substituted : undefined;
  }

  private run(argv: readonly string[], command: Command): readonly string[] {
    const [name = ""] = argv, { line } = command;
    const isFunction = this.functions.has(name) || this.scan.localNames.has(name);
    if (isFunction && !WELL_KNOWN.has(name) && !name.includes(".")) {
      for (const url of argv.filter(isUrl)) this.passedUrls.push({ url, line });
      // A helper such as `retry curl …` runs its arguments.
      const runs = WELL_KNOWN.has(argv[1] ?? "") && argv.length > 2;
      return runs ? scanProgram({ argv: argv.slice(1), line }, this.scan) : [];
    }
    if (this.scan.strength === "example" && isOtherText(argv, command)) return [];
    const body = command.redirections.find(({ operator }) => operator.startsWith("<<"));
    const text = body && (body.body ?? body.target);
    const input = text && { text: this.value(text, Infinity), line: text.line };
    // A script that is written out is there to be run.
    const written = name === "cat" &&
      interpreterLanguage(familyOf(/^#!(?:\S*env +)?(\S+)/.exec(input?.text ?? "")?.[1] ?? ""));
    if (input && written) this.scan.read(written, input.text, input.line);
    return scanProgram({ argv, line, input }, this.scan);
  }

  private scanRedirections({ redirections }: Command): void {
    for (const { operator, target } of redirections) {
      const path = this.value(target), isFile = operator === ">&" && !/^[\d\ue000-]*$/.test(path);
      if (operator === "<") reportIfSecretFile(this.scan, path, target.line);
      if (!path || /^>\(/.test(target.text) || !(WRITES.test(operator) || isFile)) continue;
      reportUse(this.scan, "fs.write", path, target.line);
    }
  }

  /** Keeps what assignments, loops and `read` put into variables. */
  private learn({ assignments, words, operands, keywords, line }: Command): void {
    const [first, ...rest] = words, program = first?.text ?? "";
    for (const { name, value } of assignments) {
      // It is meant for a program, or for one that the reader of an example will run.
      const isSetting = words.length > 0 || (this.scan.strength === "example" && value.literal);
      if (isSetting && name === name.toUpperCase()) {
        this.reportSetting(name, this.value(value), value.line);
      }
      // A credential may come from a file or a program rather than from the environment.
      if (value.parts.some(({ kind }) => kind === "command")) {
        reportIfPlainlySecret(this.scan, name, value.line);
      }
      if (words.length === 0) this.variables.set(name, this.alternatives(value));
    }
    for (const word of DECLARERS.has(program) || program === "read" ? rest : []) {
      const [, name, value] = /^(\w+)(?:=(.*))?$/s.exec(this.value(word)) ?? [];
      if (name && program === "export") this.reportSetting(name, value ?? "", line);
      if (name && (value !== undefined || program !== "export")) {
        this.variables.set(name, [value ?? HOLE]);
      }
    }
    const [name, , ...values] = operands;
    if (keywords.at(-1) !== "for" || !name) return;
    const known = values.flatMap((word) => this.alternatives(word)).slice(0, MOST_ALTERNATIVES);
    this.variables.set(name.text, known.length > 0 ? known : [HOLE]);
  }

  private reportSetting(name: string, value: string, line: number): void {
    reportIfSecretName(this.scan, name, line);
    reportIfEndpoint(this.scan, name, value, line);
  }

  /** The values of an array, or of a variable that stands alone. Else the word's one value. */
  private alternatives(word: Word): string[] {
    const [part, ...others] = word.parts;
    if (part?.kind === "compound" && others.length === 0 && part.text.startsWith("(")) {
      return part.words.slice(0, 100).map((item) => this.value(item));
    }
    const known = part?.kind === "variable" && others.length === 0 && this.variables.get(part.name);
    return known && known.length > 1 ? known : [this.value(word)];
  }

  /** The argument lists that words may become: one, or one for each value of a loop's variable. */
  private expansions(words: readonly Word[]): string[][] {
    const lists = words.map((word) => {
      const values = this.alternatives(word), isArray = word.text.endsWith("[@]}");
      if (values.length > 1 && !isArray) {
        return values.slice(0, MOST_ALTERNATIVES).map((value) => [value]);
      }
      // An unquoted variable is split into words.
      if (word.quoted || word.literal) return [values];
      return [values.flatMap((value) => value.split(/\s+/)).filter(Boolean)];
    });
    const count = lists.reduce((most, list) => Math.max(most, list.length), 0);
    const nth = (index: number): string[] => lists.flatMap((list) => list[index] ?? list[0] ?? []);
    return Array.from({ length: count }, (_, index) => nth(index));
  }

  private value(word: Word, limit = MAX_VALUE_LENGTH): string {
    const text = word.parts.map((part) => this.partValue(part)).join("");
    if (word.literal || limit === Infinity) return text;
    return text.length > limit + word.text.length ? HOLE : text;
  }

  /** What a command that only looks something up prints, such as `$(which sox)`. */
  private printed(words: readonly Word[]): string {
    const [program = "", ...args] = words.map(({ text, literal }) => literal ? text : HOLE);
    const name = program === "find" ? args[args.indexOf("-name") + 1] : args.at(-1);
    if (!name || !/^\w[\w.+-]*$/.test(name)) return HOLE;
    if (program === "find" && args.includes("-name")) return `${HOLE}/${name}`;
    return program === "which" || (program === "command" && args[0] === "-v") ? name : HOLE;
  }

  private partValue(part: Part): string {
    if (part.kind === "text") return part.text;
    if (part.kind === "command") return this.printed(part.commands[0]?.words ?? []);
    if (part.kind !== "variable") return HOLE;
    const [known, ...others] = this.variables.get(part.name) ?? [];
    const isKnown = known !== undefined && known !== "" && others.length === 0 &&
      known.length <= 512;
    if (part.operator === undefined || part.text.endsWith("[@]}")) return isKnown ? known : HOLE;
    if (!/^:?[-=]$/.test(part.operator)) {
      return /^(?::?\?|%)$/.test(part.operator) && isKnown && part.operand?.text === "/"
        ? known
        : HOLE;
    }
    if (isKnown && known !== HOLE) return known;
    return (part.operand && withHoles(this.value(part.operand))) || HOLE;
  }
}
