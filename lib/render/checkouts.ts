// The git checkouts of a record, in words and as a `.repos` file.

import { plural } from "../core/limits.ts";
import type { ObservedCheckout } from "../evidence/git/model.ts";
import type { ReposFile } from "../evidence/git/repos.ts";

const SHORT_ID = 7;
const MAX_CHECKOUTS = 10;

/** One line for each checkout, by label. */
export function checkoutFacts(checkouts: readonly ObservedCheckout[]): Record<string, string> {
  if (checkouts.length === 0) return { git: "no checkout is watched" };
  const shown = byInterest(checkouts).slice(0, MAX_CHECKOUTS),
    more = checkouts.length - shown.length;
  return {
    ...Object.fromEntries(shown.map((one) => [`git ${one.path}`, describeCheckout(one)])),
    ...more > 0 && { git: `and ${plural(more, "more checkout")}` },
  };
}

/** As in `1a2b3c4 (main), 2 paths modified; now 5d6e7f8 (fix)`. The text is not yet escaped. */
export function describeCheckout(checkout: ObservedCheckout): string {
  const { commit, branch, commit_now: now, branch_now: branchNow = null } = checkout;
  const state = {
    clean: "clean",
    modified: `${plural(checkout.modified_count, "path")} modified`,
    unknown: "state unknown",
  }[checkout.state];
  const moved = now && now !== commit ? `; now ${position(now, branchNow)}` : "";
  return `${position(commit, branch)}, ${state}${moved}${
    checkout.reason ? `: ${checkout.reason}` : ""
  }`;
}

/** Those that moved, or were not clean, come first. */
export function byInterest(checkouts: readonly ObservedCheckout[]): ObservedCheckout[] {
  const interest = ({ commit, commit_now: now, state }: ObservedCheckout): number =>
    now && now !== commit ? 2 : state === "clean" ? 0 : 1;
  return checkouts.toSorted((a, b) => interest(b) - interest(a));
}

/** As in `1a2b3c4 (main)`. */
export function position(commit: string | null, branch: string | null): string {
  const id = commit?.slice(0, SHORT_ID) ?? "no commit";
  return commit === null && branch === null ? id : `${id} (${branch ?? "detached"})`;
}

/** A `.repos` file in YAML, with its notes as comments. */
export function reposYaml({ repositories, notes }: ReposFile): string {
  return [
    ...notes.map((note) => `# ${inAscii(note)}`),
    "repositories:",
    ...Object.entries(repositories).flatMap(([path, { type, url, version }]) => [
      `  ${yamlString(path)}:`,
      `    type: ${type}`,
      `    url: ${yamlString(url)}`,
      `    version: ${yamlString(version)}`,
    ]),
    "",
  ].join("\n");
}

/** Quoted, so that no reader takes it for a number. */
function yamlString(text: string): string {
  return `"${inAscii(text.replace(/["\\]/g, "\\$&"))}"`;
}

/** YAML ends a line at more characters than a line feed. */
function inAscii(text: string): string {
  return text.replace(
    /[^ -~]/gu,
    (char) => `\\U${char.codePointAt(0)?.toString(16).padStart(8, "0")}`,
  );
}
