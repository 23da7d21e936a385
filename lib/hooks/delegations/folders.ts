// `.waybill/delegations/NUMBER-TASK`: one folder for each subagent.

import type { Host } from "../../core/host.ts";
import { join } from "../../core/paths.ts";
import { STATE_FOLDER } from "../../core/state_folder.ts";

const MAX_LABEL_LENGTH = 40;

function parentIn(root: string): string {
  return join(root, `${STATE_FOLDER}/delegations`);
}

export function delegationFolder(root: string, name: string): string {
  return join(parentIn(root), name);
}

/** The newest first. */
export function delegationNames(host: Host, root: string): string[] {
  const entries = host.lstat(parentIn(root)) ? host.list(parentIn(root)) : [];
  return entries.map(({ name }) => name).filter((name) => /^\d+-/.test(name))
    .sort((a, b) => parseInt(b) - parseInt(a));
}

/** Makes the next folder, and returns its name. Hooks that run at once get different ones. */
export function makeDelegationFolder(host: Host, root: string, task: string): string {
  const words = task.slice(0, MAX_LABEL_LENGTH).toLowerCase().match(/[a-z\d]+/g) ?? ["subagent"];
  host.makeDirectory(parentIn(root));
  return host.withLock(parentIn(root), () => {
    const [newest = "0"] = delegationNames(host, root);
    const name = [parseInt(newest) + 1, ...words].join("-");
    host.makeDirectory(delegationFolder(root, name));
    return name;
  });
}
