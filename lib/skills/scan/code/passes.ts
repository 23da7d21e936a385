// Python and JavaScript: the passes over a file or an example.

import { reportUse } from "../report.ts";
import { JAVASCRIPT_CALLS, JAVASCRIPT_VALUES } from "./javascript_rules.ts";
import { PYTHON_CALLS, PYTHON_VALUES } from "./python_rules.ts";
import { CallTable } from "./call_table.ts";
import { Evaluator } from "./evaluate.ts";
import type { Definitions, Observer } from "./pass.ts";
import { scanInlineMetadata, scanInstallHints } from "../manifests/manifests.ts";
import { lookAhead, MAX_IMPORTED_CONSTANTS } from "../lookahead.ts";
import { type Constants, type Siblings, siblingsOf } from "./siblings.ts";
import { Reporter } from "./reporter.ts";
import type { Scan } from "../scan.ts";
import { before, type Code, type Dialect, type Token, tokenise } from "./tokens.ts";
import { isUrl } from "../../details.ts";

const TABLES: Record<Dialect, CallTable> = {
  python: new CallTable(PYTHON_CALLS, PYTHON_VALUES),
  javascript: new CallTable(JAVASCRIPT_CALLS, JAVASCRIPT_VALUES),
};

export function scanPython(text: string, line: number, scan: Scan): void {
  scanInlineMetadata(text, line, scan);
  scanInstallHints(text, line, scan);
  // A notebook runs a line that starts with `!` or `%pip` in a shell.
  const hasCommands = scan.isExample && /^[!%]/m.test(text);
  const code = !hasCommands ? text : text.split("\n").map((source, index) => {
    const command = /^(?:!(?=[a-z])|%(?=pip |conda ))(.*)/.exec(source)?.[1];
    if (command) scan.read("shell", command, line + index);
    return command ? "" : source;
  }).join("\n");
  scanCode("python", code, line, scan);
}

export function scanJavaScript(text: string, line: number, scan: Scan): void {
  scanCode("javascript", text, line, scan);
}

function scanCode(dialect: Dialect, text: string, line: number, scan: Scan): void {
  const code = tokenise(text, dialect, scan.path, line), table = TABLES[dialect];
  if (dialect === "javascript") { for (const tokens of code) scanImports(tokens, scan); }
  const siblings = scan.isExample
    ? undefined
    : siblingsOf(scan, dialect, (text) =>
      constantsOf(silentPass(dialect, tokenise(text, dialect, scan.path, 1))));
  // Even if the first pass learns nothing, a function may hand on a constant that is set below it.
  const definitions = siblings && lookAhead<Definitions>(
    (earlier) => silentPass(dialect, code, siblings, earlier),
    ({ flow }) => flow.learnt,
    -1,
  );
  const reporter = new Reporter(table, scan, siblings);
  new Evaluator(dialect, reporter, definitions).runAll(code);
  reporter.finish();
}

function silentPass(
  dialect: Dialect,
  code: Code,
  siblings?: Siblings,
  earlier?: Definitions,
): Definitions {
  const observer: Observer = { siblings, call: (call) => TABLES[dialect].resultOf(call) };
  return new Evaluator(dialect, observer, earlier).runAll(code);
}

/** What a file's top level holds, with what it exports in CommonJS's way. */
function constantsOf({ scopes }: Definitions): Constants {
  const constants = new Map(scopes.get("module.exports")?.fields);
  for (const [name, value] of scopes.known()) {
    if (constants.size >= MAX_IMPORTED_CONSTANTS) break;
    constants.set(name.replace(/^(?:module\.)?exports\./, ""), value);
  }
  return constants;
}

/** Deno and Bun download what an import names, and one import reads `.env`. */
function scanImports(tokens: readonly Token[], scan: Scan): void {
  tokens.forEach((token, at) => {
    if (token.kind !== "string" || !/^(?:from|import)$/.test(before(tokens, at)?.text ?? "")) {
      return;
    }
    const source = String(token.parts[0]);
    if (isUrl(source)) reportUse(scan, "network.fetch", source, token.line);
    else if (source === "dotenv/config") scan.report("secret.read", undefined, token.line);
    else if (/^(?:npm|jsr):/.test(source)) reportUse(scan, "package.install", source, token.line);
  });
}
