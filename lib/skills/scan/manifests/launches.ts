// What a hook or an MCP server does once the host starts it.

import { MCP_SERVER } from "../../capability.ts";
import { hostOf, withHoles } from "../../details.ts";
import type { Launch, Launches } from "../../launches.ts";
import type { Scan } from "../scan.ts";
import { reportExpandedSecrets, shellQuote } from "../shell/script.ts";

export function scanLaunches({ found, serverNames }: Launches, scan: Scan): void {
  for (const { value, line } of serverNames) scan.since(2).report(MCP_SERVER, value, line);
  for (const launch of found) scanLaunch(launch, scan.since(launch.since));
}

export function scanLaunch({ command, args, urls, settings, prompt }: Launch, scan: Scan): void {
  if (command) scan.read("shell", [command.value, ...args.map(shellQuote)].join(" "), command.line);
  for (const { value, line } of urls) scan.report("network.fetch", hostOf(withHoles(value)), line);
  for (const { value, line } of [...urls, ...settings]) reportExpandedSecrets(value, line, scan);
  if (prompt) scan.inner("example").read("markdown", prompt.value, prompt.line);
}
