// What one cmdlet or .NET method amounts to, with its arguments.

import { byProgram, names } from "../../../core/names.ts";
import { HOLE, MAX_VALUE_LENGTH } from "../../details.ts";
import { reportHazard, reportIfSecretFile, reportIfSecretName, reportUse } from "../report.ts";
import type { Scan } from "../scan.ts";
import {
  ALIASES,
  CMDLET_HAZARDS,
  CMDLET_RULES,
  INERT_CMDLET,
  METHOD_RULES,
  SWITCHES,
} from "./cmdlet_rules.ts";

const RULES = byProgram(CMDLET_RULES), IS_SWITCH = names(SWITCHES);
/** The usual spelling of each known name, by its lower case. */
const SPELLINGS = new Map([
  ...ALIASES,
  ...[...RULES.keys(), ...ALIASES.values(), "Join-Path"].map((name) =>
    [name.toLowerCase(), name] as const
  ),
]);

/** The cmdlet that a word names, if it is one. Unknown ones are told by their `Verb-Noun` form. */
export function cmdletName(word: string): string | undefined {
  const isCmdlet = /^[A-Z][A-Za-z]+-[A-Za-z]\w{0,80}$/.test(word);
  return SPELLINGS.get(word.toLowerCase()) ?? (isCmdlet ? word : undefined);
}

export function scanCmdlet(name: string, args: readonly string[], line: number, scan: Scan): void {
  const { named, operands } = bindParameters(args);
  const text = [name, ...args].join(" ").slice(0, MAX_VALUE_LENGTH);
  if (!INERT_CMDLET.test(name)) scan.report("exec.shell", name, line);
  if (named.has("whatif")) return;
  for (const { tool, parameters, position, saying } of RULES.get(name) ?? []) {
    if (saying && !saying.test(text)) continue;
    const target = parameters.split(" ").map((key) => named.get(key)).find(Boolean) ??
      (position === undefined ? undefined : operands[position] ?? HOLE);
    const version = tool === "package.install" && named.get("requiredversion");
    if (target) reportUse(scan, tool, version ? `${target}@${version}` : target, line);
  }
  for (const [hazard, pattern] of CMDLET_HAZARDS) {
    const use = pattern.exec(text)?.slice(1).join(" ");
    if (use) reportHazard(scan, hazard, use, line);
  }
  if (/^(?:Get-Content|Copy-Item|Invoke-)/.test(name)) {
    for (const value of args) reportIfSecretFile(scan, value, line);
  }
  if (name === "New-Object" && /Listener$/i.test(named.get("typename") ?? operands[0] ?? "")) {
    scan.report("network.listen", undefined, line);
  }
  if (name === "Invoke-Expression" && operands[0] && operands[0] !== HOLE) {
    scan.read("powershell", operands[0], line);
  } else if (name === "Start-Process") {
    const program = named.get("filepath") ?? operands.shift() ?? HOLE;
    const rest = [named.get("argumentlist") ?? "", ...operands].join(" ");
    scan.read("powershell", `& '${program.replaceAll("'", "")}' ${rest}`, line);
  }
}

function bindParameters(
  args: readonly string[],
): { named: Map<string, string>; operands: string[] } {
  const named = new Map<string, string>(), operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "", [, key, attached] = /^-([a-z]\w*)(?::(.*))?$/is.exec(arg) ?? [];
    if (!key) operands.push(arg);
    else {
      const isAlone = IS_SWITCH.has(key.toLowerCase()) || /^-[A-Z]/.test(args[at + 1] ?? "");
      named.set(key.toLowerCase(), attached ?? (isAlone ? "" : args[++at] ?? ""));
    }
  }
  return { named, operands };
}

/** Reports a call such as `.DownloadString(url)`, and returns the URL if it gives a download. */
export function scanMethod(
  method: string,
  argument: string,
  line: number,
  scan: Scan,
): string | undefined {
  if (/::GetEnvironmentVariable$/i.test(method)) reportIfSecretName(scan, argument, line);
  if (/Listener\]::new$/i.test(method)) scan.report("network.listen", undefined, line);
  const tools = METHOD_RULES.filter(([, pattern]) => pattern.test(method)).map(([tool]) => tool);
  for (const tool of tools) reportUse(scan, tool, argument, line);
  return tools.includes("network.fetch") ? argument : undefined;
}
