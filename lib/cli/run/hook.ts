import { AGENT_HOSTS, type AgentHost, AGENTS } from "../../agents/registry.ts";
import { explain, type WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Reply } from "../../hooks/event.ts";
import { hook } from "../../hooks/hook.ts";
import { printable } from "../../render/text.ts";
import type { Outcome } from "../command.ts";

export async function runHook(host: Host, agent: AgentHost): Promise<Outcome> {
  const { sendBack: decision, silence } = await AGENTS[agent].live();
  const data = controlOf(await hook(host, agent), decision);
  return { exitCode: 0, data, render: () => data ? `${JSON.stringify(data)}\n` : silence };
}

/** The words did not parse, so the host is picked out leniently. */
export async function recover(
  host: Host,
  args: readonly string[],
  error: WaybillError,
): Promise<string> {
  const agent = AGENT_HOSTS.find((name) => args.includes(name) || args.includes(`--host=${name}`));
  if (agent) {
    (await import("../../hooks/failure.ts")).reportFailure(host, agent, [host.cwd()], error);
  }
  return `${JSON.stringify({ systemMessage: printable(`waybill: ${explain(error)}`) })}\n`;
}

/** The JSON by which a hook steers its host. */
function controlOf({ sendBack, tell }: Reply, decision: string): object | undefined {
  const text = (lines: string[]): string => lines.map(printable).join("\n");
  if (sendBack) return { decision, reason: text(sendBack) };
  return tell && { systemMessage: text(tell) };
}
