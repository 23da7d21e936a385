// Python and JavaScript: applies a language's table to the calls that the evaluator finds.

import type { CallRule, ValueRules } from "../rules/calls.ts";
import { JAVASCRIPT_CALLS, JAVASCRIPT_VALUES } from "../rules/javascript.ts";
import { WELL_KNOWN } from "../rules/programs.ts";
import { PYTHON_CALLS, PYTHON_VALUES } from "../rules/python.ts";
import { type Call, Evaluator, type Observer, UNKNOWN, type Value } from "./evaluate.ts";
import { moduleName } from "./imports.ts";
import { scanInlineMetadata } from "./manifests.ts";
import { familyOf, scanProgram } from "./program.ts";
import { names, type Scan } from "./scan.ts";
import { type Dialect, tokenise } from "./tokens.ts";
import {
  HOLE,
  hostOf,
  isUrl,
  MAX_VALUE_LENGTH,
  reportIfSecretFile,
  reportIfSecretName,
  reportUse,
  withHoles,
} from "./values.ts";

/** Arguments that point any client at a server. */
const ENDPOINT = /^(?:base_?url|api_?(?:url|base)|endpoint(?:_url)?|server_?url)$/i;
const READS_FILE = /(?:open|read|load|copy|upload|file|config)[^.]*$/i;
const NOT_FETCHED = /\b(?:w3\.org|schemas?\.|purl\.org|xmlns)/;

/** Expands `a.{b,c}` to `a.b` and `a.c`. */
function expand(pattern: string): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices?.split(",").flatMap((choice) => expand(`${before}${choice}${after}`)) ?? [pattern];
}

function expandAll(patterns: string): string[] {
  return [...names(patterns)].flatMap(expand);
}

/** A language's rules, by the name of the call. */
class Table {
  private readonly rules = new Map<string, CallRule[]>();
  private readonly kinds = new Map<string, keyof ValueRules>();

  constructor(calls: readonly CallRule[], values: ValueRules) {
    for (const rule of calls) {
      for (const name of expandAll(rule.calls)) {
        this.rules.set(name, [...this.rules.get(name) ?? [], rule]);
      }
    }
    for (const kind of ["joins", "keeps", "home", "getsEnvironment", "environment"] as const) {
      for (const name of expandAll(values[kind])) this.kinds.set(name, kind);
    }
  }

  rulesFor(name: string): readonly CallRule[] {
    return this.rules.get(name) ?? this.rules.get(asMethod(name)) ?? [];
  }

  kindOf(name: string): keyof ValueRules | undefined {
    return this.kinds.get(name) ?? this.kinds.get(asMethod(name));
  }
}

function asMethod(name: string): string {
  return name.includes(".") ? `*${name.slice(name.lastIndexOf("."))}` : name;
}

const TABLES: Record<Dialect, Table> = {
  python: new Table(PYTHON_CALLS, PYTHON_VALUES),
  javascript: new Table(JAVASCRIPT_CALLS, JAVASCRIPT_VALUES),
};

export function scanPython(text: string, line: number, scan: Scan): void {
  scanInlineMetadata(text, line, scan);
  // A notebook runs a line that starts with `!` or `%pip` in a shell.
  const code = text.split("\n").map((source, index) => {
    const command = scan.strength === "example" &&
      /^(?:!(?=[a-z])|%(?=pip |conda ))(.*)/.exec(source)?.[1];
    if (command) scan.read("shell", command, line + index);
    return command ? "" : source;
  });
  scanCode("python", code.join("\n"), line, scan);
}

export function scanJavaScript(text: string, line: number, scan: Scan): void {
  scanCode("javascript", text, line, scan);
}

function scanCode(dialect: Dialect, text: string, line: number, scan: Scan): void {
  const tokens = tokenise(text, dialect, scan.path, line), table = TABLES[dialect];
  // A function may use a constant that is set below it, so a silent pass collects those first.
  const rehearsal = new Evaluator(dialect, {
    call: (c) => resultOf(c, table),
    member() {},
    bind() {},
  });
  if (scan.strength !== "example") rehearsal.run(tokens);
  const constants = [...rehearsal.bindings].filter(([name]) =>
    /^(?:[A-Z][A-Z\d_]+$|self\.|this\.)/.test(name)
  );
  const reporter = new Reporter(table, scan);
  new Evaluator(dialect, reporter, new Map(constants)).run(tokens);
  reporter.finish();
}

function resultOf({ name, receiver, args }: Call, table: Table): Value | undefined {
  const items = args.items ?? [], [first = UNKNOWN, second] = items;
  if (name === "require" || name === "import" || name === "__import__") {
    return { text: HOLE, origin: moduleName(first.text) };
  }
  const isMethod = table.kindOf(asMethod(name)) !== undefined && name.includes(".");
  switch (table.kindOf(name)) {
    case "joins": {
      const text = [...isMethod ? [receiver] : [], ...items].map((item) => item.text).join("/");
      return {
        text: text.length > MAX_VALUE_LENGTH ? HOLE : text || HOLE,
        origin: "pathlib.Path()",
      };
    }
    case "keeps":
      if (isMethod && name !== "shlex.split") {
        return name.endsWith(".format") ? { text: withHoles(receiver.text) } : receiver;
      }
      return name === "URL" && second && !isUrl(first.text) ? { text: second.text } : first;
    case "home":
      return { text: "~" };
    case "getsEnvironment":
      return first.text === "HOME" ? { text: "~" } : { text: second?.text || HOLE };
    default:
      return undefined;
  }
}

class Reporter implements Observer {
  /** Addresses and command lines that the code holds, in case a helper hides their use. */
  private readonly held: { value: Value; line: number }[] = [];
  private readonly unresolved = new Set<CallRule["tool"]>();

  constructor(private readonly table: Table, private readonly scan: Scan) {}

  member(origin: string, name: string, line: number): void {
    if (this.table.kindOf(origin) === "environment") reportIfSecretName(this.scan, name, line);
  }

  bind(value: Value, line: number): void {
    this.held.push({ value, line });
    for (const [key, field] of value.fields?.size && value.fields.size <= 50 ? value.fields : []) {
      if (ENDPOINT.test(key) || key === "url") this.held.push({ value: field, line });
    }
  }

  call(call: Call): Value | undefined {
    const { name, receiver, args, line } = call, { scan } = this;
    const [first = UNKNOWN] = args.items ?? [], rules = this.table.rulesFor(name);
    const applied = rules.filter((rule) => this.apply(rule, call));
    if (/env[^.]*(?:\.get|\.pop)?$|secret[^.]*$/i.test(name) && /^[A-Z\d_]+$/.test(first.text)) {
      reportIfSecretName(scan, first.text, line);
    }
    if (applied.length === 0 && READS_FILE.test(name)) {
      for (const { text } of [receiver, first]) reportIfSecretFile(scan, text, line);
    } else if (/copy|move/i.test(name)) reportIfSecretFile(scan, first.text, line);
    for (const [key, { text }] of [...args.fields ?? [], ...optionsOf(args)]) {
      if (ENDPOINT.test(key) && isUrl(text)) scan.report("network.fetch", hostOf(text), line);
    }
    const isHelper = name === "(local)" ||
      /^(?:self|this)\.\w+$|(?:run|fetch|request|download|exec)\w*$/i.test(name);
    if (rules.length === 0 && isHelper) {
      for (const value of args.items ?? []) this.held.push({ value, line });
    }
    return resultOf(call, this.table);
  }

  /** Reports what a rule says of a call, and whether it applied. */
  private apply(rule: CallRule, { receiver, args, line }: Call): boolean {
    const { tool, takes, only } = rule, items = args.items ?? [];
    if (rule.mode !== undefined) {
      const mode = args.fields?.get("mode") ?? items[rule.mode];
      if (!/^(?:[wax][bt+]{0,2}|r[bt]?\+b?)(?:$|[:|])/.test(mode?.text ?? "")) return false;
    }
    const keywords = rule.keywords?.split(" ") ?? [];
    const named = keywords.map((key) => args.fields?.get(key) ?? items[0]?.fields?.get(key)).find(
      Boolean,
    );
    const target = named ??
      (takes === "receiver" ? receiver : typeof takes === "number" ? items[takes] : undefined);
    if (only && !(target && only.test(target.text.slice(0, MAX_VALUE_LENGTH)))) return false;
    if (tool === "exec.shell") this.run(takes === "argv" ? flatten(args) : target ?? UNKNOWN, line);
    else {
      // A socket's address is a pair.
      const { text } = target?.items?.[0] ?? target ?? UNKNOWN;
      const isRelative = tool === "network.fetch" && text.startsWith("/");
      if (tool === "network.fetch" && (isRelative || !hostOf(text))) this.unresolved.add(tool);
      reportUse(this.scan, tool, text, line);
    }
    return true;
  }

  private run(command: Value, line: number): void {
    const argv = command.items?.map(({ text, origin }) =>
      origin === "sys.executable" ? "python" : origin === "process.execPath" ? "node" : text
    );
    const [program = HOLE] = argv ?? [command.text];
    if (/^\ue000(?:\s|$)/.test(program)) {
      this.unresolved.add("exec.shell");
      this.scan.report("exec.shell", undefined, line);
    } else if (argv && (argv.length > 1 || !/\s/.test(program))) {
      scanProgram({ argv, line }, this.scan);
    } else this.scan.read("shell", program.slice(0, 16 * MAX_VALUE_LENGTH), line);
  }

  /** Where a call's target could not be followed, what the code holds is the best answer. */
  finish(): void {
    const [fetches, runs] = [
      this.unresolved.has("network.fetch"),
      this.unresolved.has("exec.shell"),
    ];
    for (const { value, line } of this.held) {
      const { text, items } = value, host = fetches && isUrl(text) && hostOf(text);
      if (host && !NOT_FETCHED.test(host)) this.scan.report("network.fetch", host, line);
      const words = items?.map((item) => item.text) ?? text.slice(0, 200).split(" ");
      const isCommand = words.length > 1 && WELL_KNOWN.has(familyOf(words[0] ?? "")) &&
        !WELL_KNOWN.has(words[1] ?? "") && (items || words.some((word) => /^--?\w/.test(word)));
      if (runs && isCommand) this.run(value, line);
    }
  }
}

function optionsOf({ items }: Value): Iterable<[string, Value]> {
  const fields = items?.at(-1)?.fields;
  return fields && fields.size <= 50 ? fields : [];
}

/** `spawn("git", ["log"])` and `Command("git", { args: ["log"] })` as one list. */
function flatten({ items = [] }: Value): Value {
  const words = items.flatMap((item) => {
    const listed = item.fields?.get("args") ?? item.fields?.get("cmd");
    return listed?.items ?? (item.fields?.size ? [] : item.items ?? [item]);
  });
  return { text: HOLE, items: words };
}
