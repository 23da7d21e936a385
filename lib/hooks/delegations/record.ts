// Fills a subagent's folder: its prompt when it starts, its transcript and last message when it stops.

import type { Happening, Subagent } from "../../agents/live.ts";
import { attempt, WaybillError } from "../../core/errors.ts";
import { compileGlob } from "../../core/glob.ts";
import { relative, resolve } from "../../core/paths.ts";
import { dispatchAutomatic, storeLastMessage } from "../../handoff/automatic.ts";
import type { Scene } from "../scene.ts";
import { delegationFolder, makeDelegationFolder } from "./folders.ts";
import { type Delegation, DELEGATIONS } from "./notes.ts";
import { type Locate, namedFiles, requiredReading } from "./prompt.ts";

type Start = Omit<Happening & { kind: "delegate-start" }, "kind">;

export function beginDelegation(scene: Scene, { call, key, task, prompt }: Start): void {
  const { host, project, conversation, event } = scene;
  const name = makeDelegationFolder(host, project.folder, task);
  supply(scene, name, task.trim() || name, prompt);
  const delegation = { name, call, key, parent: event.subagent, started: false };
  conversation.update(DELEGATIONS, (all) => all.push(delegation));
}

/** A later message supplies and requires files as the first prompt does. */
export function extendDelegation(
  scene: Scene,
  { to, prompt }: Happening & { kind: "delegate-more" },
): void {
  const delegation = scene.conversation.read(DELEGATIONS).filter(({ started }) => started)
    .findLast(({ subagent, key }) => to.some((name) => name === subagent || name === key));
  if (delegation) supply(scene, delegation.name, "A later message", prompt);
}

/** Adds a prompt, and the files that it names and requires, to the folder of that name. */
function supply(scene: Scene, name: string, task: string, prompt: string | undefined): void {
  const { host, project, conversation, event } = scene, locate = locatorOf(scene);
  const named = namedFiles(prompt ?? "", locate), globs = project.gate.mustRead.map(compileGlob);
  const mustRead = requiredReading(prompt ?? "", locate)
    .concat(named.filter((path) => globs.some((matches) => matches(path))));
  const sender = conversation.read(DELEGATIONS)
    .find(({ subagent }) => subagent !== undefined && subagent === event.subagent);
  dispatchAutomatic(host, {
    dir: delegationFolder(project.folder, name),
    root: project.folder,
    task,
    from: sender?.name ?? event.subagent ?? "main",
    prompt,
    input: named,
    mustRead,
  });
}

/** A path is taken from where the agent is, or else from the project's folder. */
function locatorOf({ host, event, project }: Scene): Locate {
  return (word) => {
    for (const base of /\w/.test(word) ? new Set([event.cwd, project.folder]) : []) {
      const path = resolve(base, word), info = attempt(() => host.stat(path));
      if (info instanceof WaybillError || !info || info.kind === "other") continue;
      return { path: relative(project.folder, path), isFolder: info.kind === "directory" };
    }
  };
}

export function endDelegatingCall(
  { conversation }: Scene,
  { call, subagent, failed }: Happening & { kind: "delegate-end" },
): void {
  conversation.update(DELEGATIONS, (all) => {
    const delegation = all.findLast((each) => each.call === call);
    if (!delegation || failed) return;
    delegation.started = true;
    delegation.subagent ??= subagent;
  });
}

/**
 * Deals with the delegations of an agent that stops, whose subagents have not been heard of.
 *
 * One that was interrupted or ran out of turns has a transcript, which is imported. The folder of a
 * call that was denied is removed, since no subagent ever had it.
 */
export async function settleDelegations(scene: Scene): Promise<void> {
  const { host, live, project, conversation, event } = scene;
  const known = new Set(conversation.read(DELEGATIONS).map(({ subagent }) => subagent));
  for (const subagent of (await live.details()).subagents?.(host, event.payload) ?? []) {
    const name = known.has(subagent.id) ? undefined : claim(scene, subagent);
    if (name) await importTranscript(scene, delegationFolder(project.folder, name), subagent);
  }
  conversation.update(DELEGATIONS, (all) => {
    const own = all.filter(({ parent }) => parent === event.subagent);
    for (const denied of own.filter(({ started }) => !started)) {
      host.remove(delegationFolder(project.folder, denied.name), { recursive: true });
      all.splice(all.indexOf(denied), 1);
    }
  });
}

/**
 * Stores what a subagent has done so far.
 *
 * @returns Its folder, or `undefined` for one of the host's own, which has no call or transcript.
 */
export async function recordStop(scene: Scene, subagent: Subagent): Promise<string | undefined> {
  const { host, project } = scene, { id, key, prompt, transcript, lastMessage = "" } = subagent;
  let name = claim(scene, subagent);
  if (name === undefined && host.stat(transcript)) {
    // No hook saw its start, as when a skill forks.
    beginDelegation(scene, { call: id, key, task: "subagent", prompt });
    name = claim(scene, subagent);
  }
  if (name === undefined) return undefined;
  const dir = delegationFolder(project.folder, name);
  storeLastMessage(host, dir, lastMessage);
  await importTranscript(scene, dir, subagent);
  return dir;
}

export async function importTranscript(
  { host, agent }: Scene,
  dir: string,
  { transcript }: Subagent,
): Promise<void> {
  const { observe } = await import("../../handoff/observe.ts");
  await observe(host, { dir, files: [transcript], host: agent });
}

/** Binds a subagent to its delegation, and returns the name of that folder. */
function claim({ conversation }: Scene, subagent: Subagent): string | undefined {
  return conversation.update(DELEGATIONS, (all) => {
    const delegation = all.find((each) => each.subagent === subagent.id) ?? startOf(subagent, all);
    if (delegation) Object.assign(delegation, { subagent: subagent.id, started: true });
    return delegation?.name;
  });
}

function startOf({ key, prompt }: Subagent, all: readonly Delegation[]): Delegation | undefined {
  const free = all.filter(({ subagent }) => subagent === undefined);
  // Calls that failed, before or after the one that started it, may have the same key.
  const same = free.filter((each) => each.key === key);
  const quoted = free.filter((each) => prompt?.includes(each.key));
  return same.find(({ started }) => started) ?? same.at(-1) ??
    quoted.sort((a, b) => a.key.length - b.key.length).at(-1);
}
