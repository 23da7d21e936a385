// Reads one result file, of any kind.

import { hashing, sha256Hex } from "../../core/digest.ts";
import { attempt, quote, WaybillError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { chunks } from "../../core/read.ts";
import { readJobResult, TEST_FAILURES } from "../colcon/job_result.ts";
import { ctestCases } from "./ctest.ts";
import type { Candidate } from "./discover.ts";
import { isJunitRoot, junitCases } from "./junit.ts";
import type { TestCase } from "./model.ts";
import { readRootName, readXml } from "./xml.ts";
import { decodeXml } from "./xml_input.ts";

export interface Result {
  sha256: string;
  cases: readonly TestCase[];
}

/** False only once the root is known to be another. A file that breaks before then may be one. */
export function mayBeJunit(host: Host, path: string): boolean {
  using reader = host.open(path);
  const root = attempt(() => readRootName(decodeXml(chunks(reader), false)));
  return root instanceof WaybillError || isJunitRoot(root);
}

export function readResult(host: Host, { path, format }: Candidate): Result {
  using reader = host.open(path);
  if (format === "colcon") {
    const cases = colconVerdict(readJobResult(host, path));
    return { cases, sha256: sha256Hex(host, chunks(reader)) };
  }
  const hasher = host.sha256();
  const events = readXml(decodeXml(hashing(hasher, chunks(reader)), true));
  const cases = format === "junit" ? junitCases(events) : [...ctestCases(events)];
  return { cases, sha256: hasher.digest() };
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
