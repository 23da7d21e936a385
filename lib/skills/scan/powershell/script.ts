// PowerShell code: its commands, variables, redirections and pipes. Every block is read once.

import { quote } from "../../../core/errors.ts";
import { pastLimit } from "../../../core/limits.ts";
import { matchesOf } from "../../../core/markdown.ts";
import { names } from "../../../core/names.ts";
import { HOLE, isUrl, MAX_PART_LENGTH, MAX_VALUE_LENGTH } from "../../details.ts";
import { MAX_CODE_NESTING } from "../../limits.ts";
import { Budget, MAX_VARIABLES } from "../budget.ts";
import { reportIfEndpoint, reportIfSecretName, reportInstaller, reportUse } from "../report.ts";
import type { Scan } from "../scan.ts";
import { scanProgram } from "../shell/program.ts";
import { DOWNLOADERS } from "../shell/program_names.ts";
import { cmdletName, scanCmdlet, scanMethod } from "./cmdlets.ts";
import { type Token, tokensOf } from "./tokens.ts";

/** What starts a statement that is no command. */
const KEYWORDS = names(`
  begin break catch class continue data default do else elseif end enum exit filter finally for
  foreach function if in param process switch throw trap try until using while where select sort
`);
const VARIABLE = /\$\(\$([\w:]+)\)|\$\{([\w:]+)\}|\$((?:\w+:)?\w+)(?:\.\w[\w.]*(?=\)))?/g;
/** A command inside a string, as in `"$(git log)"`. */
const SUBEXPRESSION = /(?<!`)\$\(([A-Za-z][^()]{0,500})\)/g;
/** A type, a member of a variable, or a table of arguments. */
const NO_TEXT = /^[[@]|^\$\w+\./;
const HOME = /^(?:home|env:(?:home|userprofile))$/;
const RUNS_TEXT = /^(?:Invoke-Expression|pwsh|powershell|bash|sh|\[scriptblock\]::create)$/i;
const MAX_WORDS = 1000;

interface Word {
  /** With holes for what is not known. */
  value: string;
  /** As it was written, if it is neither quoted nor in brackets. */
  bare?: string;
  /** The URL whose content it may be. */
  download?: string;
  line: number;
}

export function scanPowerShell(text: string, line: number, scan: Scan): void {
  const declared = text.matchAll(/^[ \t]*(?:function|filter) +(?:\w+:)?([\w-]+)/gim);
  const functions = new Set(Array.from(declared, ([, name = ""]) => name.toLowerCase()));
  const scanner = new PowerShellScanner(tokensOf(text, line), functions, scan.since(2));
  while (!scanner.isDone) scanner.readBlock(0);
}

class PowerShellScanner {
  isDone = false;
  private readonly budget = new Budget();
  private readonly variables = new Map<string, Word>();

  constructor(
    private readonly tokens: Iterator<Token>,
    private readonly functions: ReadonlySet<string>,
    private readonly scan: Scan,
  ) {}

  /** Reads statements through the next closing bracket, and returns what the first one gives. */
  readBlock(depth: number, isAttribute = false): Word | undefined {
    if (depth > MAX_CODE_NESTING) {
      const subject = `The nesting of brackets in ${quote(this.scan.path)}`;
      throw pastLimit(
        subject,
        `${MAX_CODE_NESTING} levels`,
        "Close the brackets, or nest less deeply",
      );
    }
    let words: Word[] = [], first: Word | undefined, piped: Word | undefined;
    for (;;) {
      const next = this.tokens.next(), token = next.done ? undefined : next.value;
      const word = token && this.readWord(token, words.at(-1), depth);
      if (word) {
        if (words.length < MAX_WORDS) words.push(word);
        continue;
      }
      const result = isAttribute ? undefined : this.readStatement(words, piped);
      words = [];
      piped = token?.kind === "pipe" ? result : undefined;
      if (!piped) first ??= result;
      this.isDone = !token;
      if (!token || token.kind === "close") return first;
    }
  }

  private readWord(
    { kind, text, line }: Token,
    last: Word | undefined,
    depth: number,
  ): Word | undefined {
    if (kind === "literal") return { value: text.replaceAll("\\", "/"), line };
    if (kind === "expandable") {
      for (const [, code = ""] of matchesOf(SUBEXPRESSION, text)) {
        this.scan.read("powershell", code, line);
      }
      return { value: this.expand(text, line), line };
    }
    if (kind === "word") {
      const known = text.startsWith("$") && this.variables.get(variableName(text.slice(1)));
      const value = this.expand(text, line), isText = !NO_TEXT.test(text);
      return { ...known || { value: isText ? value : HOLE }, bare: text, line };
    }
    if (kind !== "open") return undefined;
    const method = last?.bare ?? "", isAttribute = /^\[\w+$/.test(method);
    const inside = this.readBlock(depth + 1, isAttribute) ?? { value: HOLE, line };
    if (text.endsWith("{")) return { value: HOLE, line };
    if (RUNS_TEXT.test(method) && method.startsWith("[") && inside.download) {
      reportInstaller(this.scan, inside.download, "iex", line);
    }
    const download = scanMethod(method, inside.value, line, this.scan) ?? inside.download;
    return { value: inside.value, download, line };
  }

  /** Puts variables in. The value of a very long string ends in a hole. */
  private expand(written: string, line: number): string {
    const text = written.replaceAll("\\", "/");
    let value = "", at = 0;
    for (const match of text.includes("$") ? text.matchAll(VARIABLE) : []) {
      const part = this.variable(match[1] ?? match[2] ?? match[3] ?? "", line);
      if (value.length <= MAX_VALUE_LENGTH) value += text.slice(at, match.index) + part;
      at = match.index + match[0].length;
    }
    return value + (value.length > MAX_VALUE_LENGTH ? HOLE : text.slice(at));
  }

  private variable(written: string, line: number): string {
    const name = variableName(written);
    if (name.startsWith("env:")) reportIfSecretName(this.scan, written.slice("env:".length), line);
    return this.asPart(this.variables.get(name)?.value ?? (HOME.test(name) ? "~" : HOLE));
  }

  private asPart(value: string): string {
    return value.length <= MAX_PART_LENGTH && this.budget.allows(value.length) ? value : HOLE;
  }

  /** The value of `a + b`, or of the first item of a list. */
  private joined(words: readonly Word[]): string {
    const isSum = words.every(({ bare }, at) => at % 2 === 0 || bare === "+");
    const parts = isSum ? words.filter((_, at) => at % 2 === 0) : words.slice(0, 1);
    return parts.map(({ value }) => this.asPart(value)).join("");
  }

  /** `$a = …` sets a variable, and `Uri = …` a member of a table. */
  private readStatement(words: readonly Word[], piped?: Word): Word | undefined {
    const [target, operator] = words;
    if (!target || !operator?.bare?.endsWith("=")) return this.readCommand(words, piped);
    const result = this.readCommand(words.slice(2)),
      name = /\$([\w:]+)$/.exec(target.bare ?? "")?.[1];
    if (!result) return undefined;
    const { variables } = this, key = name && variableName(name);
    if (key && (variables.size < MAX_VARIABLES || variables.has(key))) variables.set(key, result);
    const { value, line } = result, setting = name?.replace(/^env:/i, "") ?? "";
    const isAddress = /^ur[li]$/i.test(target.value) && isUrl(value);
    if (isAddress) reportUse(this.scan, "network.fetch", value, line);
    else reportIfEndpoint(this.scan, setting, value, line);
    return result.download ? result : undefined;
  }

  private readCommand(all: readonly Word[], piped?: Word): Word | undefined {
    const words = this.withoutRedirections(all), { scan } = this;
    const isCalled = /^(?:[&.]|return)$/.test(words[0]?.bare ?? "");
    const [first, ...args] = isCalled ? words.slice(1) : words;
    if (!first) return undefined;
    const { line } = first, given = args.find((word) => word.download)?.download;
    const isCommand = /^[&.]$/.test(words[0]?.bare ?? "") ||
      /^(?:[A-Za-z]|\.{1,2}[\\/])/.test(first.bare ?? "");
    if (!isCommand) return { value: this.joined(words), download: first.download ?? given, line };
    const name = cmdletName(first.value), argv = args.map(({ value }) => value);
    if (KEYWORDS.has(first.value.toLowerCase())) return undefined;
    if (name === "Join-Path") {
      return { value: argv.filter((arg) => !arg.startsWith("-")).join("/"), line };
    }
    const download = piped?.download ?? given, program = name ?? first.value;
    if (download && RUNS_TEXT.test(program)) reportInstaller(scan, download, "iex", line);
    if (this.functions.has(first.value.toLowerCase()) || (name && scan.localNames.has(name))) {
      return { value: HOLE, line };
    }
    if (name) scanCmdlet(name, argv, line, scan);
    else scanProgram({ argv: [first.value, ...argv], line }, scan);
    return {
      value: HOLE,
      download: DOWNLOADERS.has(program) ? argv.find(isUrl) ?? HOLE : download,
      line,
    };
  }

  private withoutRedirections(words: readonly Word[]): Word[] {
    return words.filter(({ bare = "", value, line }, at) => {
      if (!/^[\d*]?>>?$/.test(words[at - 1]?.bare ?? "")) return !/^[\d*]?>/.test(bare);
      if (bare !== "$null") reportUse(this.scan, "fs.write", value, line);
      return false;
    });
  }
}

/** Names ignore case, and here scope too. */
function variableName(written: string): string {
  return written.toLowerCase().replace(/^(?:script|global|local):/, "");
}
