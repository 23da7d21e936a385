// What a record keeps of git: the checkouts that it watched, and the ignore rules that it applied.

import type { Field } from "../../core/json.ts";
import { isPlainRelative } from "../../core/paths.ts";

const STATES = ["clean", "modified", "unknown"] as const;

/** A git checkout as `begin --git` found it. It is context, and alters no verdict. */
export interface Checkout {
  /** Its top, from the workspace: `src/arm`, or `.` or `..` for one that holds a watched path. */
  path: string;
  /** Null before the first commit, and where the repository could not be read. */
  commit: string | null;
  /** Null when HEAD is detached. */
  branch: string | null;
  /** The address of the branch's remote, without credentials. */
  remote: string | null;
  /** Whether the watched files are those of the commit, as `git status` would say. */
  state: typeof STATES[number];
  /** The first 100 paths that are staged, edited, deleted or untracked, from the checkout's top. */
  modified: string[];
  modified_count: number;
  /** Why the state is `unknown`. */
  reason?: string;
}

/** A recorded checkout, beside what is checked out there now. */
export interface ObservedCheckout extends Checkout {
  /** Absent unless the checkout was looked at after `finish`. Null where no commit can be read now. */
  commit_now?: string | null;
  branch_now?: string | null;
}

export function decodeCheckouts(field: Field): Checkout[] {
  return field.items().map((item) => {
    const text = (key: string): string | null => item.get(key).optional()?.string() ?? null;
    const commit = text("commit"), reason = text("reason");
    if (commit !== null && !/^[0-9a-f]{40}$/.test(commit)) {
      throw item.get("commit").invalid("must be 40 lower-case hex digits");
    }
    return {
      path: item.get("path").string(),
      commit,
      branch: text("branch"),
      remote: text("remote"),
      state: item.get("state").oneOf(STATES),
      modified: item.get("modified").strings(),
      modified_count: item.get("modified_count").integer(),
      ...reason !== null && { reason },
    };
  });
}

/** The part of the workspace in which one checkout's rules apply. An inner area overrides it. */
export interface IgnoreArea {
  /** Its top, from the workspace. */
  path: string;
  /** The same folder, from the top of the checkout. */
  prefix: string;
  ignore_case: boolean;
  /** By the folder from which they apply, also from the top of the checkout. */
  rules: { folder: string; patterns: string[] }[];
}

/** Git's ignore rules as they were at `begin`, so that no later edit to them can hide a file. */
export interface StoredIgnores {
  areas: IgnoreArea[];
  /** Workspace paths that are watched though a rule matches them, such as tracked files. */
  kept: string[];
}

export function decodeIgnores(field: Field): StoredIgnores {
  const folder = (field: Field): string => {
    if (field.string() === "." || isPlainRelative(field.string())) return field.string();
    throw field.invalid("must be a relative path");
  };
  return {
    areas: field.get("areas").items().map((area) => ({
      path: folder(area.get("path")),
      prefix: folder(area.get("prefix")),
      ignore_case: area.get("ignore_case").boolean(),
      rules: area.get("rules").items().map((rule) => ({
        folder: folder(rule.get("folder")),
        patterns: rule.get("patterns").strings(),
      })),
    })),
    kept: field.get("kept").strings(),
  };
}
