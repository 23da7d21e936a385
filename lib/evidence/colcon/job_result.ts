// The result of each package's last build and test, which colcon keeps in its build folder.

import type { Host } from "../../core/host.ts";
import { KIB } from "../../core/limits.ts";
import { readText } from "../../core/read.ts";

export const BUILD_RESULT = "colcon_build.rc";
export const TEST_RESULT = "colcon_test.rc";

/** What colcon writes in place of an exit code when the runner reported failing tests. */
export const TEST_FAILURES = "test failures";

/** An exit code, `test failures`, or `SIGINT`. */
export function readJobResult(host: Host, path: string): string {
  return readText(host, path, KIB).trim();
}
