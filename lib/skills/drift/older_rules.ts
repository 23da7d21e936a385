// An upgrade never turns an unchanged tree red. This tells the differences that an edit made from
// those that newer rules made, against a lock or a baseline that the first rules wrote.
//
// Such a lock has a digest of each script, so an unchanged script excuses all that is found in it,
// and an edited one nothing. It has no digest of a document. There a gain is excused if its rule is
// marked as newer, and a loss if its words are still in the text.

import { type Capability, DENIAL, describe, identity, underFirstRules } from "../capability.ts";
import { isStaging } from "../../core/write.ts";
import { type ReviewItem, toRead } from "../review_codes.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Difference } from "./difference.ts";
import type { Version } from "./versions.ts";

const MAX_NAMES = 5;

/** A script that the first rules could not scan was an `exec.opaque` with this detail. */
const OPAQUE = /^(.*) sha256:([\da-f]{64})$/s;

/**
 * The older snapshot as the newer rules would have digested it. What they alone digest is taken
 * to be as it is now, and is named in `unseen`.
 */
export function upgrade(
  old: Snapshot,
  { snapshot: now }: Version,
  isBundled: (file: string) => boolean,
): { snapshot: Snapshot; unseen: string[] } {
  const scripts = new Map(old.scripts);
  for (const { tool, detail = "" } of old.capabilities) {
    const [, file, digest] = tool === "exec.opaque" && OPAQUE.exec(detail) || [];
    if (file && digest) scripts.set(file, digest);
  }
  const followed = [...now.scripts].filter(([file]) =>
    !scripts.has(file) && (!isBundled(file) || isStaging(file))
  );
  for (const [file, digest] of followed) scripts.set(file, digest);
  return {
    snapshot: { ...now, capabilities: old.capabilities, scripts },
    unseen: [
      ...followed.map(([file]) => file),
      ...now.unread.keys(),
      ...now.settings.keys(),
      ...[...now.invisible.keys()].map((file) => `invisible text in ${file}`),
    ],
  };
}

/** Whether the rules, and not an edit, may have made a difference. `old` is from `upgrade`. */
export function excuser(
  old: Snapshot,
  now: Version,
  mainFile: string,
): (difference: Difference) => boolean {
  const { scripts, capabilities } = now.snapshot;
  const locked = new Set(old.capabilities.map(identity));
  const isUnchanged = (file: string): boolean =>
    scripts.has(file) && scripts.get(file) === old.scripts.get(file);
  const hasEditedScript = [...old.scripts.keys(), ...scripts.keys()].some((f) => !isUnchanged(f));
  const renamed = new Set(capabilities.flatMap((entry) => formerIdentity(entry) ?? []));
  const mainText = now.texts?.get(mainFile) ?? "";
  let texts: string[] | undefined;

  const isNewlyFound = (after: Capability): boolean => {
    if (locked.has(formerIdentity(after) ?? "")) return true;
    if (after.strength === "script") {
      if (after.evidence.some(({ file }) => isUnchanged(file))) return true;
      if (after.evidence.some(({ file }) => scripts.has(file))) return false;
    }
    return underFirstRules(after) === undefined;
  };
  const isStillThere = (before: Capability): boolean => {
    if (renamed.has(identity(before))) return true;
    if (before.tool === "exec.opaque") {
      return isUnchanged(OPAQUE.exec(before.detail ?? "")?.[1] ?? "");
    }
    if (before.strength === "script" && !hasEditedScript) return true;
    const word = longestWord(before);
    if (before.strength === "grant") return grantingText(before, mainText).includes(word);
    texts ??= Array.from(now.texts?.values() ?? [], (text) => text.toLowerCase());
    return texts.some((text) => text.includes(word));
  };
  return ({ before, after, change }) => {
    if (after && change.kind !== "removed") return isNewlyFound(after);
    return before !== undefined && isStillThere(before);
  };
}

/** The identity that the first rules gave an entry, where it was another. */
function formerIdentity(entry: Capability): string | undefined {
  const former = underFirstRules(entry);
  return former && identity(former) !== identity(entry) ? identity(former) : undefined;
}

/** Where a grant must be spelt out: in the frontmatter, and a denial under its own key. */
function grantingText({ tool }: Capability, text: string): string {
  const frontmatter = text.slice(0, Math.max(text.indexOf("\n---", 3), 0)).toLowerCase();
  return tool === DENIAL ? /disallowed[^]*?(?=\n\w|$)/.exec(frontmatter)?.[0] ?? "" : frontmatter;
}

/** A part of an entry that its source must spell out. It is empty where there is none. */
function longestWord({ tool, detail, strength }: Capability): string {
  const spelt = detail?.replace(/ \([a-z ]+\)$/, "") ?? (strength === "grant" ? tool : "");
  const pieces = spelt.toLowerCase().split(/[\s*/~()[\]:]+/);
  return pieces.reduce((longest, piece) => piece.length > longest.length ? piece : longest);
}

/** One line to read for each file in which newer rules find more, and one for all the rest. */
export function notCovered(
  excused: readonly Difference[],
  unseen: readonly string[],
  mainFile: string,
): ReviewItem[] {
  const gains = new Map<string, Capability[]>(), losses: string[] = [];
  for (const { before, after, change } of excused) {
    if (after && change.kind !== "removed") {
      const file = after.evidence[0]?.file ?? mainFile;
      gains.set(file, gains.get(file) ?? []).get(file)?.push(after);
    } else if (before) losses.push(describe(before));
  }
  const item = (what: string, names: readonly string[], entry?: Capability): ReviewItem[] => {
    const rest = names.length > MAX_NAMES ? `, and ${names.length - MAX_NAMES} more` : "";
    const message = `not covered by this lock: ${what} ${
      names.slice(0, MAX_NAMES).join(", ")
    }${rest}`;
    const place = { file: mainFile, ...entry?.evidence[0], excerpt: entry?.excerpt };
    return names.length > 0 ? [toRead("not-covered", { ...place, message })] : [];
  };
  return [
    ...[...gains.values()].flatMap((found) =>
      item("newer rules find", found.map(describe), found[0])
    ),
    ...item("newer rules also watch", unseen),
    ...item("newer rules no longer find", losses),
  ];
}
