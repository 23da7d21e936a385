// Fills a subagent's folder: its prompt when it starts, its transcript and last message when it stops.

import type { Happening, Subagent } from "../../agents/live.ts";
import { sha256Hex } from "../../core/digest.ts";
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
  const { host, project, conversation, event } = scene, locate = locatorOf(scene);
  const named = namedFiles(prompt ?? "", locate), globs = project.gate.mustRead.map(compileGlob);
  const mustRead = requiredReading(prompt ?? "", locate)
    .concat(named.filter((path) => globs.some((matches) => matches(path))));
  const parent = conversation.read(DELEGATIONS)
    .find(({ subagent }) => subagent !== undefined && subagent === event.subagent);

  const name = makeDelegationFolder(host, project.folder, task);
  dispatchAutomatic(host, {
    dir: delegationFolder(project.folder, name),
    root: project.folder,
    task: task.trim() || name,
    from: parent?.name ?? event.subagent ?? "main",
    prompt,
    input: named,
    mustRead,
  });
  conversation.update(DELEGATIONS, (all) =>
    all.push({
      name,
      call: sha256Hex(host, call),
      key: sha256Hex(host, key),
      parent: event.subagent,
      started: false,
      stopped: false,
    }));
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

export async function endDelegatingCall(
  scene: Scene,
  { call, subagent, failed }: Happening & { kind: "delegate-end" },
): Promise<void> {
  const { host, live, conversation, event } = scene, digest = sha256Hex(host, call);
  const ended = (await live.details()).ended?.(host, event.payload);
  const noted = conversation.read(DELEGATIONS).filter((each) => each.call === digest);
  // With twins, there is no telling which of them has ended until both have.
  if (ended && noted.filter(({ stopped }) => !stopped).length === 1) {
    const unreported = ended.filter(({ id }) => !noted.some((n) => n.subagent === id && n.stopped));
    for (const each of unreported.slice(0, 1)) await recordStop(scene, each);
  }
  if (failed) return dropUnstarted(scene, (each) => each.call === digest);
  // A host that shows its subagents' recordings has just done so for this call.
  if (ended?.length) return;
  conversation.update(DELEGATIONS, (all) => {
    const delegation = all.findLast((each) => each.call === digest);
    if (delegation) {
      Object.assign(delegation, { started: true, subagent: delegation.subagent ?? subagent });
    }
  });
}

/** Removes the folders of calls that were denied or failed, since no subagent ever had those. */
export function dropUnstarted(scene: Scene, isOver: (delegation: Delegation) => boolean): void {
  scene.conversation.update(DELEGATIONS, (all) => {
    for (const dropped of all.filter((each) => !each.started && isOver(each))) {
      scene.host.remove(delegationFolder(scene.project.folder, dropped.name), { recursive: true });
      all.splice(all.indexOf(dropped), 1);
    }
  });
}

/**
 * Stores what a subagent has done so far.
 *
 * @returns Its folder, or `undefined` for one of the host's own, which has no call or transcript.
 */
export async function recordStop(scene: Scene, subagent: Subagent): Promise<string | undefined> {
  const { host, project } = scene, { id, key, transcript, lastMessage = "" } = subagent;
  let name = claim(scene, subagent);
  if (name === undefined && host.stat(transcript)) {
    // No hook saw its start, as when a skill forks.
    beginDelegation(scene, { call: id, key, task: "subagent" });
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

/** A key is shared with any call that failed before, or after, the one that started the subagent. */
function claim({ host, conversation }: Scene, { id, key }: Subagent): string | undefined {
  const digest = sha256Hex(host, key);
  return conversation.update(DELEGATIONS, (all) => {
    const free = all.filter((each) => each.key === digest && each.subagent === undefined);
    const delegation = all.find(({ subagent }) => subagent === id) ??
      free.find(({ started }) => started) ?? free.at(-1);
    return delegation &&
      Object.assign(delegation, { subagent: id, started: true, stopped: true }).name;
  });
}
