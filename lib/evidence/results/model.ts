// Test results as a record stores them. They are observations, kept apart from the exit code.

/** `failed` includes errors. Those that ran are `total - skipped`. */
export interface TestCounts {
  total: number;
  failed: number;
  skipped: number;
}

export interface ResultFile extends TestCounts {
  /** Workspace-relative where it lies in the workspace, else absolute. */
  path: string;
  sha256: string;
  package: string;
  /** The failing tests' names. Past a limit, they are counted but not named. */
  failures: string[];
}

export interface StoredTests {
  files: ResultFile[];
  /** Result files from before `begin`, which are not counted. */
  stale: string[];
  unreadable: { path: string; reason: string }[];
}

export interface TestCase {
  name: string;
  state: "ok" | "failed" | "skipped";
  /** What CTest ran, which may name a JUnit file. */
  commandLine?: string;
}
