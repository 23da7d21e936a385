import type { Host } from "../../lib/core/host.ts";

/** A repository's clone in a folder of them. A mirror keeps its git folder one level down. */
export function cloneOf(host: Host, clones: string, repository: string): string | undefined {
  const folder = `${clones}/${repository.replace("/", "+")}`;
  if (host.stat(`${folder}/repo/objects`)) return `${folder}/repo`;
  return host.stat(folder) && folder;
}
