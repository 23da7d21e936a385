// The one decoder of hooks, servers and other commands that a host starts, in any syntax.

import { attempt, WaybillError } from "../core/errors.ts";
import { names } from "../core/names.ts";
import type { Placed, TreeNode } from "../core/tree.ts";
import { TreeField } from "../core/tree_field.ts";
import type { RulesVersion } from "./capability.ts";

/** Something that the host starts by itself. */
export interface Launch {
  /** The kind of capability that it is. */
  tool: "hook" | "mcpServers" | "host.command";
  /** A hook's event, a server's name, or the setting that holds a command. */
  label: string;
  line: number;
  command?: Placed;
  args: string[];
  /** Commands for one shell or system, and those that make a server's headers. */
  otherCommands: (Placed & { isPowerShell: boolean })[];
  /** Hosts differ in which one they take, where there are several. */
  urls: Placed[];
  /** The members of `env` and `headers`, whose values may expand a secret. */
  settings: (Placed & { name: string })[];
  /** The variables that it is handed by name, or that the host fills in. */
  variables: Placed[];
  prompt?: Placed;
  /** What a hook calls where it starts no program: an MCP tool, a prompt or an agent. */
  calls?: string;
  /** It is written in a form that the first rules did not decode. */
  since?: RulesVersion;
  /** The keys that say none of the above, such as `matcher`, with those of a hook's group. */
  rest: [name: string, field: TreeField][];
}

const OTHER_COMMANDS = "bash powershell windows linux osx commandWindows headersHelper";
const VARIABLES = "env_vars env_http_headers bearer_token_env_var allowedEnvVars";
const SETTINGS = "env environment headers http_headers";
const URLS = "url httpUrl serverUrl";
/** `{env:A}` of OpenCode, `${input:a}` of VS Code and `${user_config.a}` of Claude Code. */
const HOST_VARIABLE = /\{(?:env:|input:|user_config\.)([\w-]+)\}/g;
const SEPARATOR = /\$\{(?:\/|pathSeparator)\}/g;
const FIRST_KEYS = names("type command args url env headers");
const DECODED = names(
  `type command args prompt server tool hooks ${OTHER_COMMANDS} ${VARIABLES} ${SETTINGS} ${URLS}`,
);

/** Collects launches. One that is malformed goes to `problems`, and hides no other. */
export class Launches {
  readonly found: Launch[] = [];
  readonly serverNames: Placed[] = [];
  readonly problems: WaybillError[] = [];

  /** A map of events. */
  addHooks(events: TreeField): void {
    this.each(() => events.members(), ([name, event]) => this.addEvent(name, event));
  }

  /** A list of hooks, or of groups of hooks. */
  addEvent(name: string, event: TreeField): void {
    this.each(() => event.isNull ? [] : event.items(), (group) => {
      this.each(() => hooksIn(group), (hook) => {
        const launch = this.add(hook, "hook", name);
        if (hook !== group) launch.rest.push(...restOf(group));
        if (launch.command || launch.urls[0] || launch.calls || launch.otherCommands[0]) return;
        const type = hook.get("type")?.scalar().value;
        if (type === "command" || type === "http") {
          throw hook.wrong("a hook with a command or a url");
        }
        // A kind or a form of hook that is newer than waybill is a hook all the same.
        launch.calls = type ?? "*";
      });
    });
  }

  /** Servers are named in a list, or defined in a map, or both. */
  addServers(servers: TreeField): void {
    this.each(() => servers.node.kind === "list" ? servers.items() : [servers], (item) => {
      if (item.node.kind !== "scalar") {
        return this.each(() => item.members(), ([name, server]) => this.addServer(name, server));
      }
      const { value, line } = item.text("a server's name or definition");
      for (const name of value.match(/[^\s,]+/g) ?? []) {
        this.serverNames.push({ value: name, line });
      }
    });
  }

  addServer(name: string, server: TreeField): void {
    this.serverNames.push({ value: name, line: server.node.line });
    if (!server.isNull) this.add(server.renamed(`mcpServers.${name}`), "mcpServers", name);
  }

  /** A command as a string, as a list of words, or in a map. It throws if that is malformed. */
  addCommand(label: string, field: TreeField): void {
    const { node, path, key } = field;
    const map: TreeNode = node.kind === "map"
      ? node
      : { kind: "map", entries: new Map([["command", node]]), line: node.line };
    this.add(new TreeField(map, path, key), "host.command", label);
  }

  /** One hook or server. It throws if that is malformed. */
  add(field: TreeField, tool: Launch["tool"] = "hook", label = ""): Launch {
    if (field.node.kind !== "map") throw field.wrong("a map of keys and values");
    const under = (keys: string): TreeField[] => keys.split(" ").flatMap((key) => field.all(key));
    const valuesUnder = (keys: string): Placed[] => under(keys).flatMap((each) => each.leaves());
    const words = [field.get("command"), field.get("args")].flatMap(wordsOf);
    const isWrapped = isWrappedInCmd(words), [command, ...args] = words.slice(isWrapped ? 2 : 0);
    const launch: Launch = {
      tool,
      label,
      line: command?.line ?? field.node.line,
      command,
      args: args.map(({ value }) => value),
      otherCommands: under(OTHER_COMMANDS).map((other) => ({
        ...textOf(other),
        isPowerShell: /(?:powershell|windows)$/i.test(other.key),
      })),
      urls: under(URLS).map(textOf),
      settings: under(SETTINGS).flatMap((map) =>
        map.members().map(([name, member]) => ({ name, ...textOf(member) }))
      ),
      variables: [
        ...valuesUnder(VARIABLES),
        ...valuesUnder(`command args ${URLS} ${SETTINGS}`).flatMap(hostVariablesIn),
      ],
      prompt: field.get("prompt")?.scalar(),
      calls: callOf(field),
      since: isFirstForm(field, tool) && !isWrapped ? undefined : 2,
      rest: restOf(field),
    };
    this.found.push(launch);
    return launch;
  }

  private each<T>(list: () => T[], decode: (item: T) => void): void {
    for (const item of this.guarded(list) ?? []) this.guarded(() => decode(item));
  }

  private guarded<T>(work: () => T): T | undefined {
    const result = attempt(work);
    if (!(result instanceof WaybillError)) return result;
    this.problems.push(result);
  }
}

/** Some hosts group their hooks, and some list them flat. An entry that is both counts as both. */
function hooksIn(entry: TreeField): TreeField[] {
  const grouped = entry.get("hooks")?.items();
  if (!grouped) return [entry];
  const isHook = `command prompt ${OTHER_COMMANDS} ${URLS}`.split(" ").some((key) =>
    entry.get(key)
  );
  return isHook ? [entry, ...grouped] : grouped;
}

/** A value, with a slash for each host's way to write the separator of a path. */
function textOf(field: TreeField): Placed {
  const { value, line } = field.scalar();
  return { value: value.replace(SEPARATOR, "/"), line };
}

function hostVariablesIn({ value, line }: Placed): Placed[] {
  return Array.from(
    value.matchAll(HOST_VARIABLE),
    ([, name = ""]) => ({ value: name.replaceAll("-", "_"), line }),
  );
}

function wordsOf(field: TreeField | undefined): Placed[] {
  return (field?.oneOrMany() ?? []).map(textOf);
}

/** `cmd /c PROGRAM` is how Windows starts `npx`. With an operator in it, it is more than that. */
function isWrappedInCmd(words: readonly Placed[]): boolean {
  const text = words.map(({ value }) => value).join(" ");
  return /^cmd(?:\.exe)? \/c [^&|<>^%]+$/i.test(text) && words.length > 2;
}

function callOf(hook: TreeField): string | undefined {
  const [server, tool, type] = ["server", "tool", "type"].map((key) =>
    hook.get(key)?.scalar().value
  );
  if (server) return `mcp__${server}__${tool ?? "*"}`;
  return hook.get("prompt") && (type === "agent" ? "agent" : "prompt");
}

/** The first rules knew Claude Code's keys alone, and a hook by its `type`. */
function isFirstForm(field: TreeField, tool: Launch["tool"]): boolean {
  const members = new Map(field.members());
  const isNewer = ([name, member]: [string, TreeField]): boolean =>
    FIRST_KEYS.has(name)
      ? member.leaves().some(({ value }) => value.search(SEPARATOR) >= 0)
      : DECODED.has(name) || DECODED.has(name.toLowerCase());
  const isTyped = tool === "mcpServers" || members.has("type") || members.has("args");
  return isTyped && members.get("command")?.node.kind !== "list" && ![...members].some(isNewer);
}

function restOf(field: TreeField): Launch["rest"] {
  return field.members().filter(([name]) => !DECODED.has(name));
}
