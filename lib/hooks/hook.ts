// `waybill hook`: answers one event of an agent host.
//
// It runs on every tool call, so this file and its imports only find out whether there is work to
// do. It never throws: a failure is noted for `status`, the user is told, and the agent goes on.

import type { Happening, Live } from "../agents/live.ts";
import { type AgentHost, AGENTS } from "../agents/registry.ts";
import { asWaybillError, attempt, explain, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, join, resolve } from "../core/paths.ts";
import { findProjectFile, PROJECT_FILE } from "../core/project_file.ts";
import { STATE_FOLDER } from "../core/state_folder.ts";
import { Conversation, TELLTALES } from "./conversation.ts";
import { type HookEvent, isAction, readEvent, type Reply } from "./event.ts";
import { Health } from "./health.ts";
import { OPEN_CALLS } from "./runs/open_calls.ts";

export async function hook(host: Host, agent: AgentHost): Promise<Reply> {
  const live = await AGENTS[agent].live();
  let event: HookEvent | undefined, conversation: Conversation | undefined;
  try {
    event = readEvent(host, live);
    const name = Conversation.nameOf(agent, event.session);
    conversation = locate(host, startsOf(host, live, event), name);
    const health = new Health(host, conversation.root, agent);
    if (!conversation.exists || needsWork(conversation, event.happening)) {
      const { handle } = await import("./handle.ts");
      return await handle({ host, agent, live, event, conversation, health });
    }
    health.noteFiring();
    if (isAction(event.happening)) conversation.noteAction();
    return {};
  } catch (thrown) {
    const root = conversation?.root ?? nearestRoot(host, live, event);
    return noteFailure(host, agent, root, event?.happening.kind, asWaybillError(thrown));
  }
}

/** For a failure outside `hook`, such as a wrong flag. */
export async function hookFailed(
  host: Host,
  agent: AgentHost,
  error: WaybillError,
): Promise<Reply> {
  const root = nearestRoot(host, await AGENTS[agent].live(), undefined);
  return noteFailure(host, agent, root, undefined, error);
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

/** The conversation as it stands, or else a new one in the nearest project. */
function locate(host: Host, starts: readonly string[], name: string): Conversation {
  for (const start of starts) {
    const found = Conversation.find(host, start, name);
    if (found) return found;
  }
  const [file] = starts.flatMap((start) => findProjectFile(host, start) ?? []);
  if (file !== undefined) return new Conversation(host, dirname(file), name);
  throw new WaybillError("not-found", `There is no ${PROJECT_FILE} here or in a folder above`, {
    remedy: "Restore it, or take the hooks out with `waybill init --remove --host HOST`",
  });
}

/** Where a failure can be noted: a project, or the state folder of one whose file has gone. */
function nearestRoot(host: Host, live: Live, event: HookEvent | undefined): string | undefined {
  const root = attempt(() => {
    for (const start of startsOf(host, live, event)) {
      for (let at = start; at !== "/"; at = dirname(at)) {
        if ([PROJECT_FILE, STATE_FOLDER].some((name) => host.lstat(join(at, name)))) return at;
      }
    }
  });
  return root instanceof WaybillError ? undefined : root;
}

/** The user hears of a failure once, and again whenever an agent stops unchecked because of it. */
function noteFailure(
  host: Host,
  agent: AgentHost,
  root: string | undefined,
  kind: Happening["kind"] | undefined,
  error: WaybillError,
): Reply {
  const isNew = root !== undefined &&
    new Health(host, root, agent).noteFailure(kind ?? "unknown-event", error);
  const isWorthTelling = isNew || kind === undefined || kind.endsWith("stop");
  return isWorthTelling ? { tell: [`waybill could not check this step. ${explain(error)}`] } : {};
}
