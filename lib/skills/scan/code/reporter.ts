// What the calls that the evaluator finds in Python or JavaScript amount to, by a language's table.

import { kindOf, type Tool } from "../../capability.ts";
import {
  reportIfEndpoint,
  reportIfPlainlySecret,
  reportIfSecretFile,
  reportIfSecretName,
  reportListener,
  reportUse,
  SENDING_METHOD,
} from "../report.ts";
import { type CallRule, FETCHES } from "./call_rules.ts";
import { WELL_KNOWN } from "../shell/program_names.ts";
import { isPlainlySecret } from "../secrets.ts";
import type { CallTable } from "./call_table.ts";
import type { Siblings } from "./siblings.ts";
import type { Observer } from "./evaluate.ts";
import { type Call, choicesOf, isKnown, UNKNOWN, type Value } from "./value.ts";
import { familyOf, scanProgram } from "../shell/program.ts";
import type { Scan } from "../scan.ts";
import { HOLE, hostOf, isUrl, MAX_VALUE_LENGTH } from "../../details.ts";

const READS_FILE = /(?:open|read|load|copy|upload|file|config)[^.]*$/i;
const READS_VARIABLE = /env[^.]*(?:\.get|\.pop)?$|secret[^.]*$/i;
/** Objects that frameworks fill from the environment. */
const SETTINGS = /(?:^|\.)(?:env|environ|secrets|settings)$/;
const MAKES_FOLDER = /(?:mkdir(?:Sync)?|makedirs)$/, FOLDER_OF = /\.parent$|dirname\(\)$/;
const WRITING_MODE = /^(?:[wax][bt+]{0,2}|r[bt]?\+b?)(?:$|[:|])/;
/** Calls that show or compare their arguments, and names of what is there to be shown. */
const ONLY_SHOWS =
  /print|echo|log|warn|info$|debug|error|exception|exit|fail|die$|write|assert|expect|equal|with$|includes|replace|parse|match|test|^re\./i;
const FOR_READERS =
  /doc|help|usage|hint|example|home|refer|origin|schema|licen[cs]e|link|issue|message|namespace|^ns$/i;
const NOT_FETCHED = /\b(?:w3\.org|schemas?\.|purl\.org|xmlns)/;
const LISTENS_AT = ["host", "hostname", "server_name", "port", "server_port"];
const LOCAL_ADDRESS = /^(?:|localhost|\d+(?:\.\d+){3})$/;
/** An object with more members than this is a table of data. */
const MAX_FIELDS = 50;
const DEEPEST_HELD = 4;

/** An address or a command line that the code holds. */
interface Held {
  value: Value;
  line: number;
  /** It is one entry of a list or an object. */
  listed: boolean;
}

export class Reporter implements Observer {
  private readonly held: Held[] = [];
  private readonly seen = new WeakSet<Value>();
  /** The first fetch of something that could not be followed, and whether such a thing is run. */
  private fetchLine?: number;
  private runsUnknown = false;
  /** The hosts that calls were seen to be given. */
  private readonly fetched = new Set<string>();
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
    return name === "HOME" ? { text: "~" } : undefined;
  }

  /** An example leaves out where its credential comes from. */
  free(name: string, line: number): void {
    if (this.scan.strength === "example") reportIfPlainlySecret(this.scan, name, line);
  }

  bind(name: string, value: Value, line: number): void {
    if (!isKnown(value) || FOR_READERS.test(name)) return;
    this.hold(value, line);
    if (this.scan.strength === "example") reportIfEndpoint(this.scan, name, value.text, line);
  }

  private hold(value: Value, line: number, depth = 0): void {
    if (!isKnown(value) || depth > DEEPEST_HELD || this.seen.has(value)) return;
    const mayMatter = isUrl(value.text) || isCommand(value) || isPlainlySecret(value.text);
    if (mayMatter) this.held.push({ value, line: value.line ?? line, listed: depth > 0 });
    else if (!value.choices && !value.items && !value.fields) return;
    this.seen.add(value);
    for (const item of value.choices ?? value.items ?? []) this.hold(item, line, depth + 1);
    for (const [key, field] of fieldsOf(value)) {
      if (!FOR_READERS.test(key)) this.hold(field, line, depth + 1);
    }
  }

  call(call: Call): Value | undefined {
    let isApplied = false;
    for (const rule of this.table.rulesFor(call.name)) {
      // Sending and listening are said on top of whatever else a call does.
      if (this.apply(rule, call) && !kindOf(rule).since) isApplied = true;
    }
    this.scanArguments(call, isApplied);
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
    if (!isApplied && READS_FILE.test(name)) {
      for (const { text } of [receiver, first]) reportIfSecretFile(scan, text, line);
    } else if (/copy|move/i.test(name)) reportIfSecretFile(scan, first.text, line);
    for (const options of [args, items.at(-1)]) {
      for (const [key, { text }] of fieldsOf(options)) reportIfEndpoint(scan, key, text, line);
    }
    if (!isApplied && !ONLY_SHOWS.test(name)) {
      if (isUrl(first.text) && FETCHES.test(name)) this.use("network.fetch", first, line);
      for (const value of items) this.hold(value, line);
      for (const [key, value] of fieldsOf(args)) this.bind(key, value, line);
    }
  }

  /** Reports what a rule says of a call, and whether it applied. */
  private apply(rule: CallRule, call: Call): boolean {
    const { tool, only } = rule, { args, line } = call;
    if (rule.mode !== undefined) {
      const mode = args.fields?.get("mode") ?? args.items?.[rule.mode];
      if (!mode || !choicesOf(mode).some(({ text }) => WRITING_MODE.test(text))) return false;
    }
    if (rule.carrying && !carries(call.args, rule.carrying)) return false;
    if (tool === "network.listen") return this.listen(rule, call);
    if (rule.takes === "method") {
      this.scan.since(rule.since).report(
        tool,
        call.name.slice(call.name.lastIndexOf(".") + 1),
        line,
      );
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
      } else this.use(tool, target, line);
    }
    return targets.length > 0;
  }

  /** An address and a port stand in a pair, in options or in any place among the arguments. */
  private listen({ keywords }: CallRule, { args, line }: Call): boolean {
    const given = [args, ...args.items ?? []];
    const named = given.flatMap(({ fields }) =>
      LISTENS_AT.flatMap((key) => fields?.get(key) ?? [])
    );
    if (
      keywords && !keywords.split(" ").some((key) => given.some(({ fields }) => fields?.has(key)))
    ) {
      return false;
    }
    const values = [...named, ...given.flatMap(({ items = [] }) => items)];
    const address = values.find(({ text }) => LOCAL_ADDRESS.test(text))?.text;
    const port = values.map(({ digits, text }) => digits ?? text).find((text) =>
      /^\d+$/.test(text)
    );
    reportListener(this.scan, address === "" ? "0.0.0.0" : address, port, line);
    return true;
  }

  private use(tool: Tool, target: Value, line: number): void {
    // A socket's address is a pair.
    const { text } = target.items?.[0] ?? target;
    if (tool === "network.fetch") {
      const host = hostOf(text);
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
    for (const { value, line, listed } of this.held) {
      const host = fetchLine !== undefined && isUrl(value.text) && hostOf(value.text);
      if (host && !NOT_FETCHED.test(host)) {
        scan.report("network.fetch", host, line);
        isExplained ||= !this.fetched.has(host);
      }
      const mayRun = runsUnknown || (listed && scan.strength === "example");
      if (mayRun && isCommand(value)) this.run(value, line);
      if (scan.strength !== "example") reportIfPlainlySecret(scan, value.text, line);
    }
    if (this.folderLine && !this.writes) scan.report("fs.write", undefined, this.folderLine);
    // An address that no other call used is what this one was given.
    if (fetchLine !== undefined && !isExplained) scan.report("network.fetch", undefined, fetchLine);
  }
}

function targetOf(
  { takes, keywords, assumes }: CallRule,
  { receiver, args }: Call,
): Value | undefined {
  for (const key of keywords?.split(" ") ?? []) {
    const named = args.fields?.get(key) ?? args.items?.[0]?.fields?.get(key);
    if (named) return named;
  }
  if (assumes) return { text: assumes };
  if (takes === "argv") return flatten(args);
  return takes === "receiver"
    ? receiver
    : typeof takes === "number"
    ? args.items?.[takes]
    : undefined;
}

/** Whether a request has a body, or a method that sends one. */
function carries(args: Value, keywords: string): boolean {
  return [args, ...args.items ?? []].some((given) => {
    const methods = choicesOf(given.fields?.get("method") ?? given).map(({ text }) => text);
    const hasBody = keywords.split(" ").some((key) => given.fields?.has(key));
    return methods.some((method) => SENDING_METHOD.test(method) || (hasBody && method === HOLE));
  });
}

/** The commands that a list may be: one for each thing that some word of it may be. */
function commandsOf(command: Value): Value[] {
  const { items } = command;
  const count = Math.max(0, ...items?.map(({ choices }) => choices?.length ?? 0) ?? []);
  if (!items || count === 0) return [command];
  return Array.from({ length: count }, (_, index) => ({
    text: HOLE,
    items: items.map((item) => item.choices?.[index] ?? item.choices?.[0] ?? item),
  }));
}

/** Whether a string or a list is a command line, rather than a sentence or a list of names. */
function isCommand({ text, items }: Value): boolean {
  const family = familyOf(
    items ? items[0]?.text ?? "" : text.slice(0, Math.max(text.indexOf(" "), 0)),
  );
  if (!WELL_KNOWN.has(family)) return false;
  const words = items?.map((item) => item.text) ?? text.slice(0, 200).split(" "), second = words[1];
  if (!second || WELL_KNOWN.has(second)) return false;
  const hasOption = words.some((word) => /^--?\w/.test(word));
  if (items) return hasOption || /^[a-z][a-z-]*$/.test(second);
  return !/[:,.;]$|^(?:is|not|failed|returned|exited)$/.test(second) &&
    (hasOption || /^(?:npx|uvx|bunx)$/.test(family) || /^(?:install|add)$/.test(second));
}

function fieldsOf(value: Value | undefined): Iterable<[string, Value]> {
  return value?.fields?.size && value.fields.size <= MAX_FIELDS ? value.fields : [];
}

/** `spawn("git", ["log"])` and `Command("git", { args: ["log"] })` as one list. */
function flatten({ items = [] }: Value): Value {
  const words = items.flatMap((item) => {
    const listed = item.fields?.get("args") ?? item.fields?.get("cmd");
    return listed?.items ?? (item.fields?.size ? [] : item.items ?? [item]);
  });
  return { text: HOLE, items: words };
}
