import type { Host } from "../../core/host.ts";
import { captureEnvironment } from "./environment.ts";
import type { Snapshot } from "./model.ts";
import type { Scan, Scanner } from "./scan.ts";
import { producedScope, type Scope } from "./scope.ts";
import type { Roots } from "./workspace.ts";

interface Captured {
  snapshot: Snapshot;
  scan: Scan;
}

/** Takes a snapshot of the watched paths and of this process's settings. */
export async function capture(
  host: Host,
  scanner: Scanner,
  roots: Roots,
  scope: Scope,
): Promise<Captured> {
  const environment = captureEnvironment(host, scope, roots);
  const scan = await scanner(roots[0], scope);
  return { snapshot: { ...filesOf(scan, roots), environment }, scan };
}

/** Takes a snapshot of the produced paths, if the scope has any. */
export async function captureProduced(
  scanner: Scanner,
  roots: Roots,
  scope: Scope,
): Promise<Captured | undefined> {
  if (!scope.produced) return undefined;
  const scan = await scanner(roots[0], producedScope(scope));
  return { snapshot: filesOf(scan, roots), scan };
}

/** A scan as a snapshot without settings. */
export function filesOf(scan: Scan, roots: readonly string[]): Snapshot {
  return { roots, environment: new Map(), entries: () => scan.entries() };
}
