// Hooks, servers and commands, which every host writes in nearly the same way.

import { names } from "../../../core/names.ts";
import type { TreeField } from "../../../core/tree_field.ts";
import type { Declarations, Format } from "../declarations.ts";
import {
  allowsOnly,
  byShape,
  choice,
  eachItem,
  eachMember,
  file,
  inert,
  isComment,
  keys,
  mapOnly,
  type Reader,
  restricts,
  restrictsIfFalse,
  restrictsIfTrue,
  unknown,
  unless,
  widens,
  widensIfTrue,
} from "../readers.ts";

/** The keys that say when or where a launch runs. A change to one needs a reader. */
export const CONDITIONS = names(
  `matcher if when cwd input shell once async asyncRewake failClosed continueOnBlock envFile enabled
  disabled`,
);

/** Each is inert unless it is a map, in which `transport`, for one, may hold a command. */
const INERT = names(
  `name id title description note event timeout timeoutSec timeout_sec
  startup_timeout_sec startup_timeout_ms tool_timeout_sec startupTimeout shutdownTimeout required
  statusMessage rewakeMessage rewakeSummary sequential loop_limit model transport
  padding refreshInterval extensions restartOnCrash maxRestarts alwaysLoad`,
);

const toolApproval = choice({ widens: "approve", restricts: "prompt", neutral: "auto" });

/** How a server signs in, which may take a secret from the environment. */
const credentials: Reader = (field, into) => {
  for (const [name, member] of field.node.kind === "map" ? field.members() : []) {
    if (member.node.kind === "scalar") into.environment.push({ name, ...member.scalar() });
  }
  into.leaveUnread(field);
};

/** What a server's own entry grants or denies. */
const SERVER_KEYS: Record<string, Reader> = {
  // Claude Code starts a server whatever these two say, so it counts even when it is switched off.
  enabled: restrictsIfFalse,
  disabled: restrictsIfTrue,
  auth: credentials,
  oauth: credentials,
  trust: widensIfTrue,
  autoApprove: widens,
  alwaysAllow: widens,
  includeTools: allowsOnly,
  enabled_tools: allowsOnly,
  excludeTools: restricts,
  disabled_tools: restricts,
  default_tools_approval_mode: toolApproval,
  tools: byShape({ list: allowsOnly, map: eachMember(keys({ approval_mode: toolApproval })) }),
};

/** Reads the keys that the decoder left over. It throws if any launch was malformed. */
export function settleLaunches(into: Declarations): void {
  if (into.launches.problems[0]) throw into.launches.problems[0];
  for (const { tool, label, rest } of into.launches.found) {
    for (const [name, field] of rest) {
      const reader = tool === "mcpServers" && Object.hasOwn(SERVER_KEYS, name) && SERVER_KEYS[name];
      if (reader) reader(field, into, name);
      else if (!isAccountedFor(name, field)) {
        // A hook's place in its list is no part of its name.
        into.leaveUnread(tool === "hook" ? field.renamed(`hooks.${label}.${name}`) : field);
      }
    }
  }
}

function isAccountedFor(name: string, field: TreeField): boolean {
  return CONDITIONS.has(name) || name === "extensionToLanguage" || isComment(name, field) ||
    (INERT.has(name) && field.node.kind !== "map");
}

/** Reads one file of configuration. It throws if that is broken. */
export function readDeclarations(text: string, format: Format, into: Declarations): Declarations {
  // Hosts take an empty file as one that sets nothing.
  if (text.trim()) format(text, into);
  into.withParts.forEach(settleLaunches);
  return into;
}

/** Tools that write several hosts' files keep each hook under a name, and not in a list. */
const event: Reader = (field, into, name) => {
  if (field.node.kind === "map" && field.get("command")) into.launches.add(field, "hook", name);
  else into.launches.addEvent(name, field);
};

/** A map of events. Gemini CLI and Codex keep a few switches among them. */
export const hooks: Reader = mapOnly(
  keys({ "enabled disabled notifications state": unknown }, event),
);

/** Events, with or without the `hooks` key around them. */
export const wrappedHooks: Reader = keys(
  { hooks, "name description version": byShape({ scalar: inert }) },
  byShape({ list: event }),
);

const server: Reader = (field, into, name) => into.launches.addServer(name, field);

export const servers: Reader = mapOnly(eachMember(server));

/** The servers of Codex and OpenCode, which do not start one that has `enabled` set to false. */
export const switchableServers: Reader = mapOnly(eachMember(unless("enabled", false, server)));

/** A value that VS Code asks the user for. One of another type runs a command of the editor. */
const input: Reader = (field, into) => {
  if (!/^(?:prompt|pick)String$/.test(String(field.get("type")?.value))) into.leaveUnread(field);
};

/** Servers, with or without a key around them. */
export const wrappedServers: Reader = keys(
  {
    "mcpServers mcp_servers servers": servers,
    description: byShape({ scalar: inert, map: server }),
    inputs: byShape({ list: eachItem(input), map: server }),
  },
  byShape({ map: server }),
);

/** A command that the host runs, named for the setting that holds it. */
export const command: Reader = (field, into) => into.launches.addCommand(field.key, field);

export const hooksFile = file(wrappedHooks);
export const serversFile = file(wrappedServers);
