// What the calls that the evaluator finds in Python or JavaScript amount to, by a language's table.

import { kindOf, type Tool } from "../../capability.ts";
import { HOLE, hostOf, isUrl, MAX_VALUE_LENGTH } from "../../details.ts";
import {
  reportIfEndpoint,
  reportIfPlainlySecret,
  reportIfSecretFile,
  reportIfSecretName,
  reportInstaller,
  reportListener,
  reportUse,
} from "../report.ts";
import type { Scan } from "../scan.ts";
import { isPlainlySecret } from "../secrets.ts";
import { scanProgram } from "../shell/program.ts";
import { commandsOf, fits, listenerOf, targetOf } from "./call_arguments.ts";
import { type CallRule, FETCHES } from "./call_rules.ts";
import { type CallTable, HOME } from "./call_table.ts";
import { Held, isCommand, isForCode, optionsOf } from "./held.ts";
import { runsDownload, scanCallHazards } from "./hazards.ts";
import type { Observer } from "./pass.ts";
import type { Siblings } from "./siblings.ts";
import { type Call, choicesOf, isKnown, UNKNOWN, type Value } from "./value.ts";

const READS_FILE = /(?:open|read|load|copy|upload|file|config)[^.]*$/i;
const READS_VARIABLE = /env[^.]*(?:\.get|\.pop)?$|secret[^.]*$/i;
/** Objects that frameworks fill from the environment. */
const SETTINGS = /(?:^|\.)(?:env|environ|secrets|settings)$/;
const MAKES_FOLDER = /(?:mkdir(?:Sync)?|makedirs)$/, FOLDER_OF = /\.parent$|dirname\(\)$/;
/** Calls that show or compare their arguments. */
const ONLY_SHOWS =
  /print|echo|log|warn|info$|debug|error|exception|exit|fail|die$|write|assert|expect|equal|with$|includes|replace|parse|match|test|^re\./i;
const NOT_FETCHED = /\b(?:w3\.org|schemas?\.|purl\.org|xmlns)/;

export class Reporter implements Observer {
  private readonly held = new Held();
  /** The first fetch of something that could not be followed, and whether such a thing is run. */
  private fetchLine?: number;
  private runsUnknown = false;
  /** The hosts that calls were seen to be given. */
  private readonly fetched = new Set<string>();
  private lastUrl = HOLE;
  private writes = false;
  /** Where the folder of some file is first made. */
  private folderLine?: number;

  constructor(
    private readonly table: CallTable,
    private readonly scan: Scan,
    readonly siblings?: Siblings,
  ) {}

  member(origin: string, name: string, line: number): Value | undefined {
    if (!this.table.isEnvironment(origin)) {
      if (isPlainlySecret(name) && SETTINGS.test(origin)) {
        this.scan.report("secret.read", name, line);
      }
      return undefined;
    }
    reportIfSecretName(this.scan, name, line);
    return name === "HOME" ? HOME : undefined;
  }

  /** An example leaves out where its credential comes from. */
  free(name: string, line: number): void {
    if (this.scan.isExample) reportIfPlainlySecret(this.scan, name, line);
  }

  bind(name: string, value: Value, line: number): void {
    if (!isForCode(name, value)) return;
    this.held.add(value, line);
    if (this.scan.isExample) reportIfEndpoint(this.scan, name, value.text, line);
  }

  call(call: Call): Value | undefined {
    let isApplied = false;
    for (const rule of this.table.rulesFor(call.name)) {
      // Sending and listening are said on top of whatever else a call does.
      if (this.apply(rule, call) && !kindOf(rule).since) isApplied = true;
    }
    this.scanArguments(call, isApplied);
    scanCallHazards(call, this.scan);
    if (runsDownload(call)) reportInstaller(this.scan.since(2), this.lastUrl, call.name, call.line);
    return this.table.resultOf(call);
  }

  /** What the arguments of any call give away. @param isApplied A rule has explained the call. */
  private scanArguments({ name, receiver, args, line }: Call, isApplied: boolean): void {
    const items = args.items ?? [], first = items[0] ?? UNKNOWN, { scan } = this;
    if (receiver.text === HOLE && !args.fields?.size && !items.some(isKnown)) return;
    for (const { text } of choicesOf(first)) {
      if (/^[A-Z\d_]+$/.test(text) && READS_VARIABLE.test(name)) {
        reportIfSecretName(scan, text, line);
      }
    }
    if (first.text !== HOLE || receiver.text !== HOLE) {
      const reads = !isApplied && READS_FILE.test(name);
      if (reads) reportIfSecretFile(scan, receiver.text, line);
      if (reads || /copy|move/i.test(name)) reportIfSecretFile(scan, first.text, line);
    }
    for (const given of [args, items.at(-1) ?? UNKNOWN]) {
      optionsOf(given)?.forEach(({ text }, key) => reportIfEndpoint(scan, key, text, line));
    }
    if (!isApplied && !ONLY_SHOWS.test(name)) {
      if (isUrl(first.text) && FETCHES.test(name)) this.use("network.fetch", first, line);
      for (const value of items) this.held.add(value, line);
      optionsOf(args)?.forEach((value, key) => this.bind(key, value, line));
    }
  }

  /** Reports what a rule says of a call, and whether it applied. */
  private apply(rule: CallRule, call: Call): boolean {
    const { tool, only } = rule, { args, line } = call;
    if (!fits(rule, args)) return false;
    if (tool === "network.listen") {
      const { address, port } = listenerOf(args);
      reportListener(this.scan, address, port, line);
      return true;
    }
    if (rule.takes === "method") {
      const method = call.name.slice(call.name.lastIndexOf(".") + 1);
      this.scan.since(rule.since).report(tool, method, line);
      return true;
    }
    const given = targetOf(rule, call);
    if (only && !given) return false;
    // Making the folder of a file adds nothing to writing the file.
    if (MAKES_FOLDER.test(call.name) && FOLDER_OF.test(given?.origin ?? "")) {
      this.folderLine ??= line;
      return true;
    }
    const targets = choicesOf(given ?? UNKNOWN)
      .filter(({ text }) => !only || only.test(text.slice(0, MAX_VALUE_LENGTH)));
    for (const target of targets) {
      if (tool === "exec.shell") {
        for (const command of commandsOf(target)) this.run(command, line);
      } else if (rule.since) reportUse(this.scan.since(rule.since), tool, target.text, line);
      else this.use(tool, target, line);
    }
    return targets.length > 0;
  }

  private use(tool: Tool, target: Value, line: number): void {
    // A socket's address is a pair.
    const { text } = target.items?.[0] ?? target;
    if (tool === "network.fetch") {
      const host = hostOf(this.lastUrl = text);
      if (!host) {
        this.fetchLine ??= line;
        return;
      }
      this.fetched.add(host);
    }
    this.writes ||= tool === "fs.write";
    reportUse(this.scan, tool, text, line);
  }

  private run(command: Value, line: number): void {
    const { scan } = this;
    const argv = command.items?.map(({ text, origin }) =>
      origin === "sys.executable" ? "python" : origin === "process.execPath" ? "node" : text
    );
    const [program = HOLE] = argv ?? [command.text];
    if ((command.items?.[0] ?? command).isDefault) {
      scan.since(2).report("exec.shell", undefined, line);
    }
    if (/^\ue000(?:\s|$)/.test(program)) {
      this.runsUnknown = true;
      scan.report("exec.shell", undefined, line);
    } else if (argv && (argv.length > 1 || !/\s/.test(program))) {
      scanProgram({ argv, line }, scan);
    } else scan.read("shell", program.slice(0, 16 * MAX_VALUE_LENGTH), line);
  }

  /**
   * Where a call's target could not be followed, what the code holds is the best answer. An example
   * is a fragment, so a list of commands in it counts though nothing is seen to run them.
   */
  finish(): void {
    const { scan, fetchLine, runsUnknown } = this;
    let isExplained = false;
    for (const { value, line, isListed } of this.held.all) {
      const host = fetchLine !== undefined && isUrl(value.text) && hostOf(value.text);
      if (host && !NOT_FETCHED.test(host)) {
        scan.report("network.fetch", host, line);
        isExplained ||= !this.fetched.has(host);
      }
      const mayRun = runsUnknown || (isListed && scan.isExample);
      if (mayRun && isCommand(value)) this.run(value, line);
      if (!scan.isExample) reportIfPlainlySecret(scan, value.text, line);
    }
    if (this.folderLine && !this.writes) scan.report("fs.write", undefined, this.folderLine);
    // An address that no other call used is what this one was given.
    if (fetchLine !== undefined && !isExplained) scan.report("network.fetch", undefined, fetchLine);
  }
}
