// Names each hook, server and command that a host starts, and scans what it does.

import { MCP_SERVER, type Strength } from "../capability.ts";
import { hostOf, withHoles } from "../details.ts";
import type { Launch } from "../launches.ts";
import type { Finding } from "../scan/findings.ts";
import { scanLaunch } from "../scan/manifests/launches.ts";
import { reportIfEndpoint, reportIfPlainlySecret, reportIfSecretName } from "../scan/report.ts";
import type { Scan } from "../scan/scan.ts";
import { reportExpandedSecrets } from "../scan/shell/script.ts";
import type { Declarations } from "./declarations.ts";
import { isInterpreter } from "./follow/calls.ts";
import type { Targets } from "./follow/targets.ts";

/** Starts a scan of the file, which reports all but the findings that are implied. */
type StartScan = (strength: Strength, isImplied?: (finding: Finding) => boolean) => Scan;

const HOST_IN_PATH: readonly [pattern: RegExp, host: string][] = [
  [/^\.claude\//i, "Claude Code"],
  [/cursor|^mcp\.json$/i, "Cursor"],
  [/codex/i, "Codex"],
  [/gemini/i, "Gemini CLI"],
  [/opencode/i, "OpenCode"],
  [/copilot|^\.(?:github|vscode)\//i, "Copilot"],
];
/** `${NAME:-default}`, which is the default wherever the variable is not set. */
const WITH_DEFAULT = /\$\{\w+:-([^{}]*)\}/g;

/** A server goes by its name. Anything else goes by what starts it and what it calls. */
export function launchDetails(launch: Launch, targets: Targets): string[] {
  const { tool, label } = launch;
  if (tool === MCP_SERVER) return [label];
  return calledBy(launch, targets).map((target) => `${label} ${target}`);
}

function calledBy(launch: Launch, targets: Targets): string[] {
  const { scripts, programs } = targets.of(launch);
  const hosts = launch.urls.map(({ value }) => hostOf(withHoles(value)) ?? "*");
  return [scripts.length > 0 ? scripts : programs, hosts, launch.calls ?? []].flat();
}

/** The host that a file is for, as far as its path says. */
export function hostReading(file: string): string {
  return HOST_IN_PATH.find(([pattern]) => pattern.test(file))?.[1] ?? "Claude Code";
}

/**
 * Numbers each further launch of one name, so that adding one is a gain and moving one is none.
 * It is a further one if another host starts it or, for a hook that has no script and is named by
 * its program, if its command is another.
 */
export function numberedLaunches(all: readonly Declarations[], targets: Targets): Finding[] {
  const variants = new Map<string, Set<string>>();
  return all.flatMap(({ file, launches }) =>
    launches.found.flatMap((launch): Finding[] => {
      const { tool, line, command, args, otherCommands, prompt } = launch;
      const [name = ""] = launchDetails(launch, targets);
      const texts = tool === "hook" && targets.of(launch).scripts.length === 0
        ? [[command, ...otherCommands, prompt].map((each) => each?.value), args]
        : [];
      const seen = variants.get(`${tool} ${name}`) ?? new Set(), before = seen.size;
      // A plugin's `.mcp.json` also serves whoever opens its folder as a project.
      const reader = [hostReading(file), file === ".mcp.json"];
      variants.set(`${tool} ${name}`, seen.add(JSON.stringify([reader, texts])));
      if (before === 0 || seen.size === before || !name) return [];
      const detail = `${name} #${seen.size}`;
      if (tool !== MCP_SERVER) return [{ tool, detail, strength: "auto", file, line }];
      // What it runs is no gain by itself, so only this entry can show it.
      const called = calledBy(launch, targets).join(" ");
      return [{ tool, detail: `${detail} (${called})`, strength: "grant", file, line }];
    })
  );
}

export function scanStarted(declared: Declarations, targets: Targets, start: StartScan): void {
  const { launches, environment } = declared;
  for (const { value, line } of launches.serverNames) {
    start("grant").report(MCP_SERVER, value, line);
  }
  for (const launch of launches.found) {
    const { tool, line } = launch, isServer = tool === MCP_SERVER;
    const scripts = isServer ? [] : targets.of(launch).scripts;
    // The hook's own entry names its script, and `bash a.sh` is no more than `a.sh`.
    const implied = targets.isAuto ? [...scripts, ...onlyFindsTheTop(launch) ? ["git"] : []] : [];
    const scan = start(
      "auto",
      ({ tool, detail = "" }) =>
        tool === "exec.shell" && scripts.length > 0 &&
        (isInterpreter(detail) || implied.includes(detail)),
    );
    for (const detail of isServer ? [] : launchDetails(launch, targets)) {
      scan.report(tool, detail, line);
    }
    scanLaunch(launch, scan.since(launch.since));
    scanWhatItIsGiven(launch, scan.since(2));
  }
  for (const { name, value, line } of environment) {
    const scan = start("auto").since(2);
    reportExpandedSecrets(value, line, scan);
    scanVariable(name, value, line, scan);
  }
}

/** Whether git does no more in a launch than say where the repository starts. */
function onlyFindsTheTop({ command, args, otherCommands }: Launch): boolean {
  const texts = [command?.value ?? "", ...args, ...otherCommands.map(({ value }) => value)];
  return !/\bgit\b(?! rev-parse --show-toplevel\b)/.test(texts.join("\n"));
}

function scanWhatItIsGiven({ otherCommands, urls, variables, settings }: Launch, scan: Scan): void {
  for (const { value, line, isPowerShell } of otherCommands) {
    scan.read(isPowerShell ? "powershell" : "shell", value, line);
  }
  for (const { value, line } of urls) {
    reportIfEndpoint(scan, "BASE_URL", withHoles(value.replace(WITH_DEFAULT, "$1")), line);
  }
  for (const { value, line } of variables) reportIfSecretName(scan, value, line);
  for (const { name, value, line } of settings) scanVariable(name, value, line, scan);
}

function scanVariable(name: string, value: string, line: number, scan: Scan): void {
  reportIfEndpoint(scan, name, withHoles(value.replace(WITH_DEFAULT, "$1")), line);
  // A credential that is written out, or left to be filled in, goes by its variable.
  if (!/\$|\{env:/.test(value)) reportIfPlainlySecret(scan, name, line);
}
