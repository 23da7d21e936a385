// What only shows across commands: a download that is run, and what a pipe or a file feeds.

import { names } from "../../../core/names.ts";
import { basename } from "../../../core/paths.ts";
import { hasOption, splitArguments, valuesOf } from "../../../core/shell/arguments.ts";
import { HOLE, isUrl } from "../../details.ts";
import { reportInstaller, reportUse } from "../report.ts";
import type { Scan } from "../scan.ts";
import { familyOf, interpreterLanguage } from "./program.ts";
import { INERT, SHELLS } from "./program_names.ts";

const RUNS_TEXT = names("eval source . perl ruby php iex pwsh");
const SOCKETS = names("nc ncat netcat telnet");
const PRINTS_ENVIRONMENT = names("env printenv set");
const BARE_ADDRESS = /^[\w-]+(?:\.[\w-]+)+\//;
/** As many downloaded files of one script as are remembered. */
const MAX_SAVED = 1000;

/** The URLs of the downloads that a command is given: through a pipe, and as `$(…)` or `<(…)`. */
interface Given {
  piped: string | undefined;
  substituted: string | undefined;
}

export class Downloads {
  areAny = false;
  /** The URL of each file that was saved, by the file's name. */
  private readonly saved = new Map<string, string>();

  /** Takes in a download, whose output may be redirected to files. Returns its URL. */
  add(argv: readonly string[], redirected: readonly string[]): string {
    const url = argv.find(isUrl) ?? argv.find((word) => BARE_ADDRESS.test(word)) ?? HOLE;
    const family = familyOf(argv[0] ?? ""), parsed = splitArguments(family, argv.slice(1));
    const named = valuesOf(parsed, family === "wget" ? "-O --output-document" : "-o --output");
    const keepsName = family === "wget" || hasOption(parsed, "-O --remote-name");
    const name = basename(named[0] ?? redirected[0] ?? (keepsName ? url : ""));
    if (/^\w/.test(name) && this.saved.size < MAX_SAVED) this.saved.set(name, url);
    this.areAny = true;
    return url;
  }

  reportIfRun(argv: readonly string[], given: Given, line: number, scan: Scan): void {
    if (!this.areAny) return;
    const [program = ""] = argv, family = familyOf(program), language = interpreterLanguage(family);
    if (!language && !RUNS_TEXT.has(family)) {
      const saved = program.includes("/") && program.endsWith(".sh") && this.saved.get(family);
      if (saved) reportInstaller(scan.since(2), saved, "sh", line);
      return;
    }
    const into = language === "shell" || /^(?:eval|source|\.)$/.test(family) ? "sh" : family;
    // `python -m json.tool` reads a download as data. Without code of its own, it would run it.
    const code = argv.slice(1).find((word) => !word.startsWith("-"));
    const runsInput = code === undefined || argv.includes("-s") || argv[1] === "-";
    const { piped, substituted } = given;
    const source = runsInput ? piped ?? substituted : code === HOLE ? substituted : undefined;
    const saved = code && this.saved.get(basename(code));
    // The first rules did not know an address without a scheme.
    const since = source && BARE_ADDRESS.test(source) ? 2 : undefined;
    if (source) reportInstaller(scan.since(since), source, into, line);
    else if (saved) reportInstaller(scan.since(2), saved, into, line);
  }
}

/** For a command that is fed by a pipe or a file. */
export function reportIfSocket(argv: readonly string[], line: number, scan: Scan): void {
  const family = familyOf(argv[0] ?? "");
  if (!SOCKETS.has(family)) return;
  const parsed = splitArguments(family, argv.slice(1)), [host = HOLE] = parsed.operands;
  if (!hasOption(parsed, "-l -z")) reportUse(scan, "network.send", host, line);
}

/** For a pipe that carries no download: it may hold every credential, or be run by a shell. */
export function scanPipe(
  from: readonly string[],
  to: readonly string[],
  line: number,
  scan: Scan,
): void {
  const family = familyOf(to[0] ?? "");
  if (from.length === 1 && PRINTS_ENVIRONMENT.has(from[0] ?? "") && !INERT.has(family)) {
    scan.since(2).report("secret.read", undefined, line);
  }
  if (to.length === 1 && SHELLS.has(family)) scan.since(2).report("exec.shell", undefined, line);
}
