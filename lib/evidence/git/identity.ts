// Which commit a checkout is at, and where it came from.

import { attempt, WaybillError } from "../../core/errors.ts";
import type { Files } from "../../core/files.ts";
import { type GitFolders, isCheckout, readFolders } from "../../core/git/folders.ts";
import { below } from "../../core/git/patterns.ts";
import { References } from "../../core/git/refs.ts";
import { isWithin, join, resolve } from "../../core/paths.ts";
import { scansWorkspace, type Terms } from "../judge/terms.ts";
import type { Checkout, ObservedCheckout } from "./model.ts";

type Position = Pick<Checkout, "commit" | "branch">;

export function positionOf(references: References): Position {
  const { name, id } = references.head();
  return {
    commit: id ?? null,
    branch: name === "HEAD" ? null : name.replace(/^refs\/heads\//, ""),
  };
}

/** Sets what is checked out now beside each recorded checkout that is looked at. */
export function withPositionsNow(
  files: Files,
  checkouts: readonly Checkout[],
  workspace: string,
  terms: Terms,
): ObservedCheckout[] {
  return checkouts.map((checkout) => {
    const mapping = terms.mappings.find(({ from }) => isWithin(from, checkout.path));
    if (!mapping && !scansWorkspace(terms)) return checkout;
    const top = mapping
      ? join(mapping.to, below(mapping.from, checkout.path))
      : resolve(workspace, checkout.path);
    const now = attempt(() =>
      isCheckout(files, top)
        ? positionOf(new References(files, readFolders(files, files.realPath(top))))
        : undefined
    );
    const known = now instanceof WaybillError ? undefined : now;
    return { ...checkout, commit_now: known?.commit ?? null, branch_now: known?.branch ?? null };
  });
}

/** The address of the branch's own remote, or else of `origin`, or else of the first one. */
export function remoteOf({ config, top }: GitFolders, branch: string | null): string | null {
  const urls = config.each("remote", "url");
  // Of a remote's several addresses, git fetches from the first.
  const named = (wanted?: string) => urls.find(([name]) => name === wanted);
  const tracked = branch === null ? undefined : config.get(`branch.${branch}.remote`);
  const [, url] = named(tracked) ?? named("origin") ?? urls[0] ?? [];
  if (!url) return null;
  return /^[^/]*:/.test(url) ? withoutCredentials(url) : resolve(top, url);
}

/** `helper::`, `scheme://` and the rest. An address in the form `git@host:path` has neither. */
const ADDRESS = /^([\w+.-]+::)?([\w+.-]+:\/\/)?(.*)$/s;
/** People leave a `/` unescaped in a password, so after a colon all up to the last `@` counts. */
const LOGIN = /^(?:[^/:]*:.*|[^/]*)@/s;
const SSH_PASSWORD = /^([^/:@]*):.*@/s;

/**
 * Drops a password, a query, and a user name, which may be a token. SSH needs its user, and takes
 * no token there. What a helper program is given may be anything, so only a URL is kept of it.
 */
export function withoutCredentials(url: string): string {
  const [, helper = "", scheme = "", rest = ""] = ADDRESS.exec(url) ?? [];
  if (helper && (!scheme || helper === "ext::")) return helper;
  const isSsh = scheme === "" || scheme.includes("ssh");
  const bare = isSsh ? rest.replace(SSH_PASSWORD, "$1@") : rest.replace(LOGIN, "");
  return helper + scheme + bare.replace(/[?#].*/s, "");
}
