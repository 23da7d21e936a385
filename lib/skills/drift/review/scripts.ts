// The scripts that changed. No rule knows what new logic means, so each needs a reader.

import { plural } from "../../../core/limits.ts";
import { basename } from "../../../core/paths.ts";
import { type ReviewItem, toRead } from "../../review_codes.ts";
import { excerptOf } from "../../scan/redact.ts";
import type { Digests } from "../../store/snapshot.ts";
import type { Version } from "../versions.ts";
import { changedFiles, type FileChange } from "./digests.ts";
import { changedLines, formatRanges } from "./lines.ts";

const TEST_FILE =
  /(?:^|\/)(?:(?:tests?|__tests__|evals?)\/|(?:test[_-]|conftest\.)[^/]*$)|[._-](?:test|spec)\.\w+$/;
const IMPORT_LINE = /^.*\b(?:import|require)\b.*/gm;
const COMMENT = /^\s*(?:#|\/\/|\/?\*)/;

/** @param mainFile The skill's own file. A unit has none, and no tests: a host runs all its scripts. */
export function scriptsToRead(before: Version, after: Version, mainFile?: string): ReviewItem[] {
  const isTest = testFinder(after, mainFile);
  return changedScripts(before.snapshot.scripts, after.snapshot.scripts)
    .filter(({ file }) => !isTest(file)).map((change) => itemFor(change, before, after));
}

/** A file under a test's name is no test if the skill's own file names it, or a script uses it. */
export function testFinder(
  { texts, snapshot }: Version,
  mainFile?: string,
): (file: string) => boolean {
  if (!mainFile) return () => false;
  const users = [mainFile, ...[...snapshot.scripts.keys()].filter((file) => !TEST_FILE.test(file))];
  let used: Set<string> | undefined;
  return (file) => {
    if (file === mainFile || !TEST_FILE.test(file)) return false;
    used ??= new Set(users.flatMap((user) => filesAndModulesIn(texts?.get(user) ?? "")));
    return !used.has(basename(file)) && !used.has(moduleOf(file));
  };
}

function filesAndModulesIn(text: string): string[] {
  const files = (text.match(/[\w.-]+/g) ?? []).map((word) => word.replace(/\.$/, ""));
  const modules = text.match(IMPORT_LINE)?.join(" ").match(/[\w-]+/g) ?? [];
  return [...files.filter((word) => word.includes(".")), ...modules];
}

/** The name by which a script is imported. */
export function moduleOf(file: string): string {
  return basename(file).replace(/\.\w+$/, "");
}

/** The scripts that are new or changed. A test that moves out of the tests is new, as nobody read it. */
function changedScripts(older: Digests, newer: Digests): FileChange[] {
  const read = [...older].filter(([file]) => newer.has(file) || !TEST_FILE.test(file));
  return changedFiles(new Map(read), newer);
}

function itemFor(
  { file, isNew }: FileChange,
  before: Version,
  after: Version,
): ReviewItem {
  const older = isNew ? "" : before.texts?.get(file), newer = after.texts?.get(file);
  if (older === undefined || newer === undefined) {
    return toRead("script-changed", { file, message: isNew ? "new script" : "script changed" });
  }
  const { added, removed, first } = changedLines(older, newer), lines = newer.split("\n");
  const line = added.find((number) => !COMMENT.test(lines[number - 1] ?? "")) ?? added[0] ?? first;
  const counts = [
    added.length > 0 && `${added.length === 1 ? "line" : "lines"} ${formatRanges(added)}`,
    removed > 0 && `${plural(removed, "old line")} gone`,
  ].filter(Boolean).join("; ");
  const message = isNew
    ? `new script of ${plural(added.length, "line")}`
    : `script changed: ${counts || "lines moved, or blank ones differ"}`;
  const excerpt = isNew ? undefined : excerptOf(lines[line - 1] ?? "") || undefined;
  return toRead("script-changed", { file, line: isNew ? 1 : line, message, excerpt });
}
