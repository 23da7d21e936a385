// `waybill hook`: answers one event of an agent host.
//
// It runs on every tool call, so this file and its imports only find out whether there is work to
// do. It never throws: a failure is noted for `status`, the user is told, and the agent goes on.

import type { Happening, Live } from "../agents/live.ts";
import { type AgentHost, AGENTS } from "../agents/registry.ts";
import { asWaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { resolve } from "../core/paths.ts";
import { Conversation, TELLTALES } from "./conversation.ts";
import { type HookEvent, isAction, readEvent, type Reply } from "./event.ts";
import { Health } from "./health.ts";
import { OPEN_CALLS } from "./runs/open_calls.ts";

export async function hook(host: Host, agent: AgentHost): Promise<Reply> {
  const live = await AGENTS[agent].live();
  let event: HookEvent | undefined, conversation: Conversation | undefined;
  try {
    event = readEvent(host, live);
    const starts = startsOf(host, live, event), name = Conversation.nameOf(agent, event.session);
    conversation = Conversation.find(host, starts, name);
    if (conversation && !needsWork(conversation, event.happening)) {
      new Health(host, conversation.root, agent).noteFiring();
      if (isAction(event.happening)) conversation.mark("acted");
      return {};
    }
    const { handle, nearestProject } = await import("./handle.ts");
    conversation ??= new Conversation(host, nearestProject(host, starts), name);
    return await handle({ host, agent, live, event, conversation });
  } catch (error) {
    const starts = conversation ? [conversation.root] : startsOf(host, live, event);
    const { reportFailure } = await import("./failure.ts");
    return reportFailure(host, agent, starts, asWaybillError(error), event?.happening.kind);
  }
}

function needsWork(conversation: Conversation, happening: Happening): boolean {
  switch (happening.kind) {
    case "nothing":
    case "edit":
      return false;
    case "shell-start": {
      const unquoted = happening.command.replace(/\\\n|["'\\]/g, "");
      return conversation.read(TELLTALES).some((words) => words.every((w) => unquoted.includes(w)));
    }
    case "shell-end":
      return conversation.read(OPEN_CALLS).some(({ call }) => call === happening.call);
    default:
      return true;
  }
}

/** An agent may have left the project, so the folder that its host was started in counts too. */
function startsOf(host: Host, live: Live, event: HookEvent | undefined): string[] {
  const started = live.projectVariable && host.env(live.projectVariable);
  return [event?.cwd, started, "."].flatMap((path) => path ? resolve(host.cwd(), path) : []);
}
