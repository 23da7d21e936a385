// What the work on one event starts from. `waybill.json` is read once, when a conversation begins,
// so an agent cannot lower the bar that it is held to.

import type { Live } from "../agents/live.ts";
import type { AgentHost } from "../agents/registry.ts";
import { attempt } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { dirname, join } from "../core/paths.ts";
import { MAX_PROJECT_FILE_SIZE, PROJECT_FILE } from "../core/project_file.ts";
import { readText } from "../core/read.ts";
import { createFolder } from "../core/write.ts";
import { parseProject, type Project } from "../project/settings.ts";
import { type Conversation, notesText, TELLTALES } from "./conversation.ts";
import type { HookEvent } from "./event.ts";
import type { Health } from "./health.ts";

export interface Scene {
  host: Host;
  agent: AgentHost;
  live: Live;
  event: HookEvent;
  conversation: Conversation;
  health: Health;
  /** As it was when the conversation began. */
  project: Project;
}

const PROJECT_COPY = "project.json";
/** Hosts keep a conversation that can be resumed for about this long. */
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/**
 * Keeps a copy of `waybill.json`, unless it is faulty: then the next event tries again.
 *
 * @returns False if another hook was first.
 */
export async function openConversation(host: Host, conversation: Conversation): Promise<boolean> {
  const { root, folder } = conversation, path = join(root, PROJECT_FILE);
  const text = readText(host, path, MAX_PROJECT_FILE_SIZE);
  const { telltalesOf } = await import("./runs/recognize.ts");
  const telltales = telltalesOf(parseProject(text, path));
  host.makeDirectory(dirname(folder));
  return host.withLock(dirname(folder), () => {
    if (conversation.exists) return false;
    createFolder(host, folder, [
      { name: PROJECT_COPY, content: text },
      { name: TELLTALES.file, content: notesText(telltales) },
    ]);
    for (const other of conversation.others()) {
      const idle = host.now().getTime() - (host.lstat(other.folder)?.mtime ?? Infinity);
      if (idle > KEPT_MS) host.remove(other.folder, { recursive: true });
    }
    return true;
  });
}

function copiedText(host: Host, conversation: Conversation): string {
  return readText(host, conversation.path(PROJECT_COPY), MAX_PROJECT_FILE_SIZE);
}

export function projectOf(host: Host, conversation: Conversation): Project {
  return parseProject(copiedText(host, conversation), join(conversation.root, PROJECT_FILE));
}

export function isProjectEdited({ host, conversation, project }: Scene): boolean {
  const now = attempt(() => readText(host, project.path, MAX_PROJECT_FILE_SIZE));
  return now !== copiedText(host, conversation);
}
