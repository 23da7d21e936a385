// waybill's hooks in a host's settings file.

import type { Live } from "../../agents/live.ts";
import type { AgentHost } from "../../agents/registry.ts";
import { quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, isObject, parseJson } from "../../core/json.ts";
import { MIB } from "../../core/limits.ts";
import { readBytes } from "../../core/read.ts";
import { decodeText } from "../../core/text.ts";
import { blankComments, withMember } from "./json_member.ts";

export const MAX_SETTINGS_SIZE = 4 * MIB;
const CARRIAGE_RETURN = 13;

/**
 * Exit code 2 would block the agent, and so would 127 on Gemini CLI. So a waybill that is missing,
 * too old or crashes exits with 1, which every host shows as a warning.
 */
export function hookCommand(agent: AgentHost): string {
  return `waybill hook --host ${agent} || exit 1`;
}

/** One host's settings in one project. A file that does not exist counts as an empty one. */
export class Settings {
  private readonly text: string;
  private readonly lineEnd: string;
  private readonly root: Field;
  /** The groups of hooks, by event. */
  private readonly events: Map<string, Field[]>;

  /** @throws If the file is not what the host itself could read. */
  constructor(
    host: Host,
    readonly path: string,
    private readonly agent: AgentHost,
    private readonly live: Live,
  ) {
    const bytes = host.lstat(path) ? readBytes(host, path, MAX_SETTINGS_SIZE) : new Uint8Array();
    const text = decodeText(bytes, path);
    this.text = text.trim() ? text : "{}\n";
    this.lineEnd = bytes.includes(CARRIAGE_RETURN) ? "\r\n" : "\n";
    const source = { path, remedy: "Correct the file, which was left as it is" };
    this.root = parseJson(live.allowsComments ? blankComments(this.text) : this.text, source);
    const members = this.root.get("hooks").optional()?.members() ?? [];
    const ours = members.filter(([event]) => Object.hasOwn(live.events, event));
    this.events = new Map(ours.map(([event, groups]) => [event, groups.items()]));
  }

  /** Also one that a person has given a path or a variable. */
  private isOurs(hook: unknown): boolean {
    return isObject(hook) && String(hook.command).includes(`waybill hook --host ${this.agent}`);
  }

  private hooksOf(group: Field): unknown[] {
    return group.get("hooks").optional()?.items().map(({ value }) => value) ?? [];
  }

  private calls(event: string): boolean {
    const groups = this.events.get(event) ?? [];
    return groups.some((group) => this.hooksOf(group).some((hook) => this.isOurs(hook)));
  }

  get isInstalled(): boolean {
    return Object.keys(this.live.events).every((event) => this.calls(event));
  }

  /** The setting, if there is one, that keeps every hook from running. */
  get offSwitch(): string | undefined {
    if (this.root.get("disableAllHooks").value === true) return "disableAllHooks";
    const { value } = this.root.get("hooksConfig");
    return isObject(value) && value.enabled === false ? "hooksConfig.enabled" : undefined;
  }

  /** The file's new text, or `undefined` if it needs no change. */
  withHooks(): string | undefined {
    const missing = Object.entries(this.live.events).filter(([event]) => !this.calls(event));
    return this.changed(missing.map(([event, { matcher, timeout }]) => {
      const hook = { type: "command", command: hookCommand(this.agent), timeout };
      const groups = this.events.get(event)?.map(({ value }) => value) ?? [];
      return [event, [...groups, { matcher, hooks: [hook] }]];
    }));
  }

  withoutHooks(): string | undefined {
    const present = [...this.events].filter(([event]) => this.calls(event));
    return this.changed(present.map(([event, groups]) => [
      event,
      groups.flatMap((group) => {
        const all = this.hooksOf(group), hooks = all.filter((hook) => !this.isOurs(hook));
        if (hooks.length === all.length) return group.object();
        return hooks.length > 0 ? { ...group.object(), hooks } : [];
      }),
    ]));
  }

  private changed(events: [event: string, groups: unknown[]][]): string | undefined {
    if (events.length === 0) return undefined;
    const hooks = new Map(Object.entries(this.root.get("hooks").optional()?.object() ?? {}));
    for (const [event, groups] of events) {
      if (groups.length > 0) hooks.set(event, groups);
      else hooks.delete(event);
    }
    const text = withMember(this.text, "hooks", hooks.size ? Object.fromEntries(hooks) : undefined);
    if (text !== undefined) return text.replaceAll("\n", this.lineEnd);
    const message = `A comment among the hooks in ${quote(this.path)} would be lost`;
    throw new WaybillError("unsupported", message, {
      remedy: "Move that comment to the top of the file, which was left as it is",
    });
  }
}
