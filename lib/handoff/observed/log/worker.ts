// Tells the worker from the other agents of a log, so that their reads do not count for it.

import { idOf } from "../../../agents/calls.ts";
import {
  type CallIdentity,
  doubtOf,
  type LoggedEvent,
  type Role,
  ROLES,
  showsRead,
  type Source,
} from "./events.ts";

export interface KnownAgent {
  host?: string;
  isSubagent: boolean;
  role: Role;
}

/** The log, divided between the worker and everyone else. */
export interface Attribution {
  /** The agents whose calls count as the worker's. */
  counted: Set<string>;
  /** Their events, and those of nobody in particular. */
  own: LoggedEvent[];
  others: LoggedEvent[];
  /** Nothing says who the worker is, and the choice could change the verdict. */
  isGuess: boolean;
}

export function knownAgents(
  sources: readonly Source[],
  events: readonly LoggedEvent[],
): Map<string, KnownAgent> {
  const agents = new Map<string, KnownAgent>();
  const note = (call: CallIdentity, role: Role): void => {
    const id = idOf(call);
    const known = id === undefined ? undefined : agents.get(id);
    if (id === undefined || (known && ROLES.indexOf(known.role) >= ROLES.indexOf(role))) return;
    agents.set(id, { host: call.host, isSubagent: call.agent !== undefined, role });
  };
  for (const { call, role } of sources) note(call, role);
  // The first release wrote one line for a whole file, and did not say whose calls it held.
  const listed = new Set(agents.keys());
  for (const { call, provisional } of events) {
    if (!listed.has(idOf(call) ?? "")) note(call, provisional ? "seen" : "given");
  }
  return agents;
}

/** The worker is whoever was named, else whoever was imported, else the subagents, else everyone. */
export function attribute(
  events: readonly LoggedEvent[],
  agents: ReadonlyMap<string, KnownAgent>,
): Attribution {
  const all = [...agents].map(([id, agent]) => ({ id, ...agent }));
  const subagents = all.filter(({ isSubagent }) => isSubagent);
  const [named = [], given = []] = ["named", "given"].map((role) =>
    all.filter((a) => a.role === role)
  );
  const workers = [named, given, subagents].find((group) => group.length > 0) ?? all;
  const counted = new Set(workers.map(({ id }) => id));

  const own: LoggedEvent[] = [];
  const others: LoggedEvent[] = [];
  for (const event of events) {
    const id = idOf(event.call);
    (id === undefined || counted.has(id) ? own : others).push(event);
  }
  // Sessions that were imported one by one, and have no subagent, are one worker that was resumed.
  const areSeveral = workers.length > 1 && (workers !== given || subagents.length > 0);
  const hasRival = others.some((event) => showsRead(event) || doubtOf(event).length > 0) ||
    subagents.some(({ id }) => !counted.has(id));
  return { counted, own, others, isGuess: named.length === 0 && (areSeveral || hasRival) };
}
