// The one decoder of hooks and MCP servers, in whatever syntax they are written.

import { attempt, WaybillError } from "../core/errors.ts";
import type { Placed } from "../core/tree.ts";
import type { TreeField } from "../core/tree_field.ts";

/** Something that the host starts by itself: a hook or an MCP server. */
export interface Launch {
  command?: Placed;
  args: string[];
  url?: Placed;
  /** The values of `env` and `headers`, which may expand a secret. */
  settings: Placed[];
  prompt?: Placed;
}

/** Collects launches. One that is malformed goes to `problems`, and hides no other. */
export class Launches {
  readonly found: Launch[] = [];
  readonly serverNames: Placed[] = [];
  readonly problems: WaybillError[] = [];

  /** A map of events, each with a list of hooks, or of groups of hooks. */
  addHooks(events: TreeField): void {
    this.each(() => events.members(), ([, event]) => {
      this.each(() => event.isNull ? [] : event.items(), (group) => {
        this.each(() => group.get("hooks")?.items() ?? [group], (hook) => {
          const { command, url, prompt } = this.add(hook);
          // A hook that calls an MCP tool starts nothing of its own.
          if (command || url || prompt || hook.get("server")) return;
          throw hook.wrong("a hook with a command, a url or a prompt");
        });
      });
    });
  }

  /** Servers are named in a list, or defined in a map, or both. */
  addServers(servers: TreeField): void {
    this.each(() => servers.node.kind === "list" ? servers.items() : [servers], (item) => {
      if (item.node.kind === "scalar") {
        const { value, line } = item.text("a server's name or definition");
        for (const name of value.match(/[^\s,]+/g) ?? []) {
          this.serverNames.push({ value: name, line });
        }
        return;
      }
      this.each(() => item.members(), ([name, server]) => {
        this.serverNames.push({ value: name, line: server.node.line });
        if (!server.isNull) this.add(server);
      });
    });
  }

  /** One hook or server. It throws if that is malformed. */
  add(field: TreeField): Launch {
    if (field.node.kind !== "map") throw field.wrong("a map of keys and values");
    const launch = {
      command: field.get("command")?.scalar(),
      args: field.get("args")?.items().map((item) => item.scalar().value) ?? [],
      url: field.get("url")?.scalar(),
      settings: [...field.all("env"), ...field.all("headers")]
        .flatMap((map) => map.members().map(([, member]) => member.scalar())),
      prompt: field.get("prompt")?.scalar(),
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
