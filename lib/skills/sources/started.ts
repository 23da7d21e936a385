// Names each hook, server and command that a host starts, and scans what it does.

import { MCP_SERVER, type Strength } from "../capability.ts";
import { hostOf, withHoles } from "../details.ts";
import type { Launch } from "../launches.ts";
import type { Finding } from "../scan/findings.ts";
import { scanLaunch } from "../scan/manifests/launches.ts";
import { reportIfEndpoint, reportIfSecretName } from "../scan/report.ts";
import type { Scan } from "../scan/scan.ts";
import { reportExpandedSecrets } from "../scan/shell/script.ts";
import type { Declarations } from "./declarations.ts";
import type { Follower } from "./follow/follower.ts";
import { callsIn, isInterpreter } from "./follow/mentions.ts";
import { conditionsOf } from "./hosts/shared.ts";

/** What changes how a command is spelt, and not what it does. */
const IDLE_SPELLING = /["'{}]|^(?:ba)?sh (?!-)| (?:-y|--yes)(?= )/g;
/** The two endpoints at which one MCP server may answer. */
const TRANSPORT_PATH = /\/(?:mcp|sse)?\/?$/;

/** Starts a scan of the file, which reports only the findings that are kept. */
type StartScan = (strength: Strength, isKept: (finding: Finding) => boolean) => Scan;

/** A server goes by its name. Anything else goes by what starts it and what it calls. */
export function launchDetails(launch: Launch, { targets }: Follower): string[] {
  const { tool, label, url, calls } = launch;
  if (tool === MCP_SERVER) return [label];
  const host = url && (hostOf(withHoles(url.value)) ?? "*");
  return [...targets.get(launch) ?? [], host ?? [], calls ?? []].flat().map((target) =>
    `${label} ${target}`
  );
}

/** One text for all that a launch is given, so that a change which gains nothing is still seen. */
export function spellingOfLaunch(launch: Launch): string {
  const { command, args, otherCommands, url, settings, variables, prompt } = launch;
  const commands = [
    [command?.value ?? [], args].flat().join(" "),
    ...otherCommands.map(({ value }) => value),
  ];
  return JSON.stringify([
    commands.map((text) => text.replace(IDLE_SPELLING, "").replace(/\s+/g, " ").trim()),
    url?.value.replace(TRANSPORT_PATH, ""),
    [
      ...settings.map(({ name, value }) => `${name}=${value}`),
      ...variables.map(({ value }) => value),
      ...conditionsOf(launch),
    ].sort(),
    prompt?.value,
  ]);
}

export function scanStarted(declared: Declarations, follower: Follower, start: StartScan): void {
  const { launches, environment, path } = declared, all = (): boolean => true;
  for (const { value, line } of launches.serverNames) {
    start("grant", all).report(MCP_SERVER, value, line);
  }
  for (const launch of launches.found) {
    const { tool, command, otherCommands, settings, variables, line } = launch;
    // `bash a.sh` is no more than `a.sh`.
    const runsScript = tool !== MCP_SERVER &&
      [command ?? [], otherCommands].flat().some(({ value }) =>
        callsIn([value, ...launch.args].join(" "), path).some(({ script }) => script)
      );
    const scan = start(
      "auto",
      (found) => !runsScript || found.tool !== "exec.shell" || !isInterpreter(found.detail ?? ""),
    );
    if (tool !== MCP_SERVER) {
      for (const detail of launchDetails(launch, follower)) scan.report(tool, detail, line);
    }
    scanLaunch(launch, scan);
    const later = scan.since(2);
    for (const { value, line, isPowerShell } of otherCommands) {
      later.read(isPowerShell ? "powershell" : "shell", value, line);
    }
    for (const { value, line } of variables) reportIfSecretName(later, value, line);
    for (const { name, value, line } of settings) {
      reportIfEndpoint(later, name, withHoles(value), line);
    }
  }
  for (const { name, value, line } of environment) {
    const scan = start("auto", all).since(2);
    reportExpandedSecrets(value, line, scan);
    reportIfEndpoint(scan, name, withHoles(value), line);
  }
}
