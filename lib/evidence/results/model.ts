// Test results as a record stores them. They are observations, kept apart from the exit code.

import type { Tally } from "../tally.ts";

/** `failed` includes errors. Those that ran are `total - skipped`. */
export interface TestCounts {
  total: number;
  failed: number;
  skipped: number;
}

/** Past a limit, tests are counted but not named. */
export interface ResultFile extends TestCounts {
  /** Workspace-relative where it lies in the workspace, else absolute. */
  path: string;
  sha256: string;
  package: string;
  /** The failing tests' names. */
  failures: string[];
  /** The start of each one's message. */
  messages?: string[];
  /** The other tests' names, each ended by a newline. One string is far quicker to read back. */
  ok_names?: string;
  skipped_names?: string;
  /** How many names were left out. */
  unnamed?: number;
}

/** A file that keeps the run from counting as good, although it shows no failing test. */
export interface Doubt {
  path: string;
  reason: string;
}

export interface StoredTests {
  files: ResultFile[];
  /** Result files from before `begin`, which are not counted. */
  stale: string[];
  /** The packages that have only such files. */
  stale_packages?: string[];
  /**
   * Files that could not be read, and `unsettled` ones, which were read and leave the result open.
   * They share a list so that a reader who knows only the first kind still finds the run in doubt.
   */
  unreadable: (Doubt & { unsettled?: boolean })[];
  /** Files that appeared after `begin`, but are dated before it. */
  backdated?: Tally;
  /** Files in folders that `begin` did not list, of which only the date tells the age. */
  unlisted?: Tally;
}

/** The files that could hold results when a run began. Paths are as in {@linkcode ResultFile}. */
export interface ResultListing {
  /** The folders that were searched, or that did not exist. */
  folders: string[];
  /** Each file's date and size, by its resolved path. */
  files: Record<string, string>;
}

export type TestOutcome = "ok" | "failed" | "skipped";

export interface TestCase {
  name: string;
  /** An `unsettled` entry is no test, but a sign that the file does not tell the whole result. */
  state: TestOutcome | "unsettled";
  /** Why it failed, or is unsettled. */
  message?: string;
  /** How many tests it stands for, where a suite counts more failures than it lists. */
  count?: number;
  /** What CTest ran, which may name a JUnit file. */
  commandLine?: string;
  /** Its name in CTest, if CTest itself wrote the entry, in either of its formats. */
  ctestName?: string;
}

export const MAX_MESSAGE_LENGTH = 1000;
