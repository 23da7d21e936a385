// Writes the lines of `observed_access.jsonl`.

import type { CallIdentity, CallStamp, Effect, Role, Source } from "./events.ts";

export const NEWEST_FORMAT = 2;
/** A line with one of these has version 2, since a reader of version 1 would misjudge it. */
const KEYS_OF_FORMAT_2 = ["doubted", "assumed", "role"];

function logLine(event: string, call: CallIdentity, fields: Record<string, unknown> = {}): string {
  const { host, session, agent, id } = call;
  const waybill = KEYS_OF_FORMAT_2.some((key) => fields[key] !== undefined) ? NEWEST_FORMAT : 1;
  const identity = { host, session, agent: agent ?? null, call_id: id, waybill };
  return `${JSON.stringify({ event, ...fields, ...identity })}\n`;
}

/** `start_line` and `end_line` are the first range, which is all that the profile can hold. */
export function eventLine(call: CallStamp, effect: Effect): string {
  const { access, path, ranges, version, unresolved, doubted, assumed } = effect;
  return logLine("tool_call", call, {
    timestamp: call.timestamp ?? null,
    tool: call.tool,
    access,
    path,
    start_line: ranges?.[0]?.[0],
    end_line: ranges?.[0]?.[1],
    ranges: ranges?.length === 1 ? undefined : ranges,
    version,
    unresolved: unresolved || undefined,
    doubted,
    assumed: assumed || undefined,
    provisional: call.provisional || undefined,
  });
}

/** An event that stands for something lost, and so may concern any input. */
export function lossLine(cause: string, call: Partial<CallStamp> = {}): string {
  return eventLine({ ...call, tool: cause }, { access: "opaque" });
}

/** Says that a hook was running for an agent. */
export function hookLine(call: CallIdentity): string {
  return logLine("hook_active", call);
}

/** Says that an agent's transcript was imported, whether or not it shows a read. */
export function importLine({ call, role, settles }: Source, transcript: string): string {
  const stated = role === impliedRole("import", call) ? undefined : role;
  return logLine("import", call, { transcript, role: stated, behind: !settles || undefined });
}

export function retractionLine(call: CallIdentity): string {
  return logLine("retraction", call);
}

/** In version 1, an import has an agent only where `--agent` named it. */
export function impliedRole(event: unknown, { agent }: CallIdentity): Role {
  return event !== "import" ? "seen" : agent === undefined ? "given" : "named";
}
