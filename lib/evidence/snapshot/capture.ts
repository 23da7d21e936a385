import type { Host } from "../../core/host.ts";
import { captureEnvironment } from "./environment.ts";
import type { Scan, Scanner } from "./scan.ts";
import type { Scope } from "./scope.ts";
import type { Snapshot } from "./model.ts";
import type { Roots } from "./workspace.ts";

/** Takes a snapshot of the workspace and of this process's settings. All three commands use it. */
export async function capture(
  host: Host,
  scanner: Scanner,
  roots: Roots,
  scope: Scope,
): Promise<{ snapshot: Snapshot; scan: Scan }> {
  const environment = captureEnvironment(host, scope, roots);
  const scan = await scanner(roots[0], scope);
  return { snapshot: { roots, environment, entries: () => scan.entries() }, scan };
}
