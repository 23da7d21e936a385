// Where Codex keeps rollouts: one for each thread, as `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`.

import type { Host } from "../../core/host.ts";
import { basename, dirname } from "../../core/paths.ts";
import type { Owner } from "../calls.ts";
import { type Json, objectOf, stringOf } from "../fields.ts";
import { pathsIn } from "../files.ts";

const ROLLOUT_FILE = /^rollout-.+\.jsonl$/;
const DAY_FOLDER = /^(.*)\/\d{4}\/\d\d\/\d\d$/s;

export function ownerOf(record: Json): Owner | undefined {
  if (record.type === "thread.started") {
    return { session: stringOf(record.thread_id), isSummary: true };
  }
  if (record.type !== "session_meta") return undefined;
  const { id, source } = objectOf(record.payload);
  const session = stringOf(id);
  if (!("subagent" in objectOf(source))) return { session };
  const spawn = objectOf(objectOf(objectOf(source).subagent).thread_spawn);
  const task = stringOf(spawn.agent_path);
  const names = [task && basename(task), task, spawn.agent_nickname, spawn.agent_role ?? "default"];
  return {
    session,
    agent: session,
    parent: stringOf(spawn.parent_thread_id),
    names: () => names.flatMap((name) => stringOf(name) ?? []),
  };
}

/** A thread's subagents began after it, on the same day or a later one. */
export function relatives(host: Host, file: string): string[] {
  const day = dirname(file);
  const sessions = DAY_FOLDER.exec(day)?.[1];
  if (sessions === undefined) return pathsIn(host, day, ROLLOUT_FILE);
  const below = (folder: string): string[] => pathsIn(host, folder, /^\d+$/);
  return below(sessions).flatMap(below).flatMap(below).filter((folder) => folder >= day)
    .flatMap((folder) => pathsIn(host, folder, ROLLOUT_FILE));
}
