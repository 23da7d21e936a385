// Counts each test once, although ament and `ctest -T Test --output-junit` report it twice.

import { join, relative } from "../../core/paths.ts";
import type { Candidate } from "./discover.ts";
import type { TestCase } from "./model.ts";

/** How many folders of a path's tail are compared. */
const MAX_TAIL_DEPTH = 32;

/** Give it every JUnit file before the first CTest file. */
export class RepeatFilter {
  /** Whether each JUnit file that was read shows a failure, by its absolute path. */
  readonly #junitFailed = new Map<string, boolean>();
  /** The same, by the path below its results folder. */
  readonly #junitFailedByTail = new Map<string, boolean>();

  /** The tests in CTest's own JUnit files, as {@linkcode ctestKey} names them. */
  readonly #toldByCTest = new Set<string>();

  /** A file's tests, without those that an earlier file has told. */
  *withoutRepeats(file: Candidate, cases: Iterable<TestCase>): Generator<TestCase> {
    let failed = false;
    for (const test of cases) {
      failed ||= test.state === "failed";
      if (file.format === "ctest" && this.#isRepeat(file, test)) continue;
      if (file.format === "junit" && test.ctestName) this.#toldByCTest.add(ctestKey(file, test));
      yield test;
    }
    if (file.format !== "junit") return;
    this.#junitFailed.set(file.path, failed);
    if (file.packageFolder !== file.top) {
      this.#junitFailedByTail.set(relative(file.top, file.path), failed);
    }
  }

  /**
   * A CTest entry repeats its twin in CTest's JUnit file. It also repeats the JUnit file that it
   * names, unless only the entry shows a failure.
   */
  #isRepeat(file: Candidate, test: TestCase): boolean {
    if (this.#toldByCTest.has(ctestKey(file, test))) return true;
    const { commandLine, state } = test;
    let named = false, showsFailure = false;
    for (const tail of xmlTails(commandLine ?? "")) {
      const failed = this.#junitFailed.get(join(file.packageFolder, tail)) ??
        this.#junitFailedByTail.get(tail);
      named ||= failed !== undefined;
      showsFailure ||= failed === true;
    }
    return named && (state !== "failed" || showsFailure);
  }
}

/** With the state, so that an entry is never taken for one that went another way. */
function ctestKey({ packageFolder }: Candidate, { ctestName, state }: TestCase): string {
  return JSON.stringify([packageFolder, ctestName, state]);
}

/** Every tail of each `.xml` path in a command line. Only tails, as the workspace may have moved. */
function* xmlTails(commandLine: string): Generator<string> {
  let from = 0;
  for (const match of commandLine.matchAll(/\.xml(?=$|["'\s;,])/gi)) {
    const end = match.index + match[0].length;
    const text = commandLine.slice(Math.max(from, end - 4096), end);
    from = end;
    const segments = text.split("/").slice(-MAX_TAIL_DEPTH);
    for (let at = 1; at < segments.length; at++) yield segments.slice(at).join("/");
    // A relative path starts after a quote, a space or the flag that takes it.
    yield text.split(/["'\s=:]/).at(-1) ?? "";
  }
}
