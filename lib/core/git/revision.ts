// What people call a commit: `main`, `v1.2`, `1a2b3c4`, `origin/main~2`, `@{upstream}`.

import { quote, shellWord, WaybillError } from "../errors.ts";
import { damagedGit } from "./errors.ts";
import { MAX_INDIRECTION } from "./limits.ts";
import { parseTag } from "./object.ts";
import type { Reference } from "./refs.ts";
import { DEEPEN, type Repository } from "./repository.ts";

/** A name, perhaps `@{…}`, and then steps back through history. */
const REVISION = /^(?<name>[^~^]*?)(?:@\{(?<selector>\d+|u|upstream)\})?(?<steps>[~^].*)?$/;
/** `^{}` and `^{commit}` ask for what is done anyway. */
const STEP = /\^\{(?:commit)?\}|([~^])(\d*)/g;
/** Ranges, searches, paths, dates and the like. */
const OTHER_SYNTAX = /\.\.|:|@\{/;

/** Where git looks for a short name, in order. */
const NAMESPACES = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];

/** The id of the commit that a revision names. */
export function resolveCommit(repository: Repository, revision: string): string {
  const { name = "", selector, steps = "" } = REVISION.exec(revision)?.groups ?? {};
  if (OTHER_SYNTAX.test(name) || steps.replace(STEP, "") || !(name || selector)) {
    const command = revision.includes("...")
      ? `git merge-base ${revision.split("...").map((end) => shellWord(end || "HEAD")).join(" ")}`
      : `git rev-parse ${shellWord(revision)}`;
    throw new WaybillError("unsupported", `waybill does not read the revision ${quote(revision)}`, {
      remedy: `Name one branch, tag or commit, such as the one that \`${command}\` prints`,
    });
  }
  const start = selector ? select(repository, name, selector) : lookUp(repository, name);
  if (!start) throw unknownRevision(repository, revision, name);
  let id = peel(repository, start);
  if (!id) {
    throw new WaybillError("usage", `The revision ${quote(revision)} is not a commit`, {
      remedy: "Name a branch, a tag or a commit",
    });
  }
  for (const [, operator, digits] of steps.matchAll(STEP)) {
    const number = Number(digits || 1);
    if (operator === "^" && number > 0) id = parentOf(repository, id, number, revision);
    for (let step = 0; operator === "~" && step < number; step++) {
      id = parentOf(repository, id, 1, revision);
    }
  }
  return id;
}

function findReference({ references }: Repository, name: string): Reference | undefined {
  if (name === "@") return references.head();
  for (const full of [...NAMESPACES.map((space) => space + name), `refs/remotes/${name}/HEAD`]) {
    const reference = references.resolve(full);
    if (reference.id) return reference;
  }
  return undefined;
}

/** As in git, a whole id comes before a reference, and a reference before an abbreviated id. */
function lookUp(repository: Repository, name: string): string | undefined {
  if (/^[0-9a-f]{40}$/i.test(name)) return name.toLowerCase();
  const reference = findReference(repository, name);
  // `git describe` puts `-g` before the id.
  const prefix = /(?:^|-g)([0-9a-f]{4,40})$/i.exec(name)?.[1]?.toLowerCase();
  if (reference || !prefix) return reference?.id;
  const ids = repository.objects.idsFrom(prefix);
  const commits = ids.length > 1 ? ids.filter((id) => peel(repository, id)) : ids;
  if (commits.length <= 1) return commits[0];
  throw new WaybillError("usage", `${quote(name)} is ambiguous: several commits start that way`, {
    remedy: "Give more of the id",
  });
}

/** `NAME@{2}` is where a reference was two moves ago, and `NAME@{u}` the branch that it tracks. */
function select(repository: Repository, name: string, selector: string): string | undefined {
  const { references, folders: { config } } = repository;
  const full = findReference(repository, name || "HEAD")?.name;
  if (!full) return undefined;
  if (/^\d/.test(selector)) {
    return references.history(name === "HEAD" || name === "@" ? "HEAD" : full)[Number(selector)];
  }
  const branch = `branch.${full.replace(/^refs\/heads\//, "")}`;
  const remote = config.get(`${branch}.remote`), merge = config.get(`${branch}.merge`);
  if (!remote || !merge) return undefined;
  const tracking = `refs/remotes/${remote}/${merge.replace(/^refs\/heads\//, "")}`;
  return references.resolve(remote === "." ? merge : tracking).id;
}

/** Follows annotated tags to a commit. `undefined` if they lead to something else. */
function peel(repository: Repository, start: string): string | undefined {
  for (let id = start, depth = 0; depth <= MAX_INDIRECTION; depth++) {
    const { type, content } = repository.object(id).read();
    if (type !== "tag") return type === "commit" ? id : undefined;
    id = parseTag(content, damagedGit(`tag ${id}`));
  }
  return undefined;
}

function parentOf(repository: Repository, id: string, number: number, revision: string): string {
  const parent = repository.commit(id).parents[number - 1];
  if (parent) {
    // A shallow clone names parents that it lacks.
    repository.object(parent);
    return parent;
  }
  const lacks = number === 1 ? "is the first commit" : `has no parent number ${number}`;
  throw new WaybillError(
    "not-found",
    `There is no ${quote(revision)}: ${id.slice(0, 12)} ${lacks}`,
    {
      remedy: "Choose a commit from `git log`",
    },
  );
}

function unknownRevision(repository: Repository, revision: string, name: string): WaybillError {
  const { top, references, isShallow } = repository;
  const unknown = (remedy: string): WaybillError =>
    new WaybillError("not-found", `The repository ${quote(top)} has no ${quote(revision)}`, {
      remedy,
    });
  if (name === "HEAD" && !references.head().id) return unknown("Make a first commit");
  if (references.resolve(`refs/remotes/origin/${name}`).id) {
    return unknown(`Only the remote has that branch: name it ${quote(`origin/${revision}`)}`);
  }
  if (!isShallow) return unknown("Check the name, or run `git fetch`");
  // A shallow clone follows one branch, so `--unshallow` alone brings no other.
  const branch = name.replace(/^origin\//, "");
  const refspec = shellWord(`${branch}:refs/remotes/origin/${branch}`);
  return unknown(
    `It is a shallow clone. ${DEEPEN}. Another branch needs \`git fetch origin ${refspec}\``,
  );
}
