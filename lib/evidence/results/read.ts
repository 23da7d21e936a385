// Reads one result file, of any kind.

import { hashing } from "../../core/digest.ts";
import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { KIB } from "../../core/limits.ts";
import { chunks, readBytes } from "../../core/read.ts";
import { readJobResult, TEST_FAILURES } from "../colcon/job_result.ts";
import { ctestCases } from "./ctest.ts";
import type { Candidate } from "./discover.ts";
import { isJunitRoot, junitCases } from "./junit.ts";
import type { TestCase } from "./model.ts";
import { readRootName, readXml } from "./xml.ts";
import { decodeXml } from "./xml_input.ts";

/** False only once the root is known to be another. A file that breaks before then may be one. */
export function mayBeJunit(host: Host, path: string): boolean {
  using reader = host.open(path);
  const root = attempt(() => readRootName(decodeXml(chunks(reader), false)));
  return root instanceof WaybillError || isJunitRoot(root);
}

/** Streams a file's tests, and its bytes through `hasher`. Damage may show only at the end. */
export function* readCases(
  host: Host,
  { path, format }: Candidate,
  hasher = host.sha256(),
): Generator<TestCase> {
  if (format === "colcon") {
    const result = readJobResult(host, path);
    hasher.update(readBytes(host, path, KIB));
    return yield* colconVerdict(result);
  }
  using reader = host.open(path);
  const events = readXml(decodeXml(hashing(hasher, chunks(reader)), true));
  yield* format === "junit" ? junitCases(events) : ctestCases(events);
}

/** colcon's own word on a package. That it went well counts no test. */
function colconVerdict(result: string): TestCase[] {
  if (result === "0") return [];
  const name = "(colcon)";
  if (result === TEST_FAILURES) {
    return [{ name, state: "failed", message: "colcon saw a failure that no result file shows" }];
  }
  const message = `colcon says that the package's tests ended with ${quote(result)}, not 0`;
  return [{ name, state: "unsettled", message }];
}
