// tests/integration compares with the real git. These need none, and add damage and bombs.

import { Buffer } from "node:buffer";
import { commitFiles } from "../../../lib/core/git/commit_files.ts";
import { resolveCommit } from "../../../lib/core/git/revision.ts";
import { readText } from "../../../lib/core/read.ts";
import { deepEqual, equal, throws } from "../../support/assert.ts";
import { GIT_FILES, looseObject, packOf, repositoryWith } from "../../support/git_fixture.ts";
import { eachRow } from "../../support/table.ts";

const filesAt = (revision, repository = repositoryWith()) =>
  commitFiles(repository, resolveCommit(repository, revision));

Deno.test("loose objects, packed ones and deltas give each revision's files", () =>
  eachRow([["HEAD", 3], ["main~", 2], ["v1", 2], ["v1^", 1]], ([revision, speed]) => {
    const files = filesAt(revision), text = readText(files, "limits", 999);
    deepEqual([text.split("\n")[0], files.stat("limits").size], [`speed: ${speed}`, text.length]);
  }));

Deno.test("an abbreviation that two commits share is refused", () => {
  const seen = new Map();
  for (let n = 0;; n++) {
    const commit = looseObject("commit", `tree ${"0".repeat(40)}\n\n${n}`),
      prefix = commit.id.slice(0, 4);
    if (!seen.has(prefix)) {
      seen.set(prefix, commit);
      continue;
    }
    const repository = repositoryWith({ ...commit.files, ...seen.get(prefix).files });
    equal(resolveCommit(repository, commit.id.slice(0, 12)), commit.id);
    return throws(() => resolveCommit(repository, prefix), /ambiguous/);
  }
});

Deno.test("damaged references and unknown formats are refused by name", () =>
  eachRow([
    [{ HEAD: "ref: refs/../../etc/passwd" }, /names no commit or branch/],
    [{ "refs/heads/main": "ref: HEAD" }, /form a loop/],
    [{ "refs/heads/main": "" }, /names no commit or branch/],
    [
      { HEAD: "ref: refs/tags/v1", "packed-refs": GIT_FILES["packed-refs"].subarray(0, -50) },
      /cut short/,
    ],
    [{ HEAD: "ref: refs/heads/unborn" }, /has no "HEAD"/],
    [{ config: "[extensions]\nrefStorage = reftable" }, /"reftable" references/],
    [{ config: "[core]\nrepositoryformatversion = 1\n[extensions]\nnovel" }, /extensions\.novel/],
  ], ([changes, message]) => throws(() => filesAt("HEAD", repositoryWith(changes)), { message })));

Deno.test("a tree cannot lead outside itself, or show one file and hide another", () =>
  eachRow([[".."], ["."], [""], ["a/b"], ["a", "a"]], (names) => {
    const { id, files } = looseObject(
      "tree",
      names.map((name) => `100644 ${name}\0${"x".repeat(20)}`).join(""),
    );
    throws(() => repositoryWith(files).tree(id), { code: "malformed" });
  }));

Deno.test("an object is held to its id, its stated size and the limits", async () => {
  const [first, second] = ["1", "2"].map((digit) => digit.repeat(40));
  const loose = (content, size?) => ({
    [`objects/11/${first.slice(2)}`]: Object.values(looseObject("blob", content, size).files)[0],
  });
  const deltaOn = (base, delta) => [[0x70 + delta.length, ...Buffer.from(base, "hex")], delta];
  const withDelta = (delta) => packOf([[first, ...deltaOn(second, delta)], [second, [0x31], [65]]]);
  await eachRow(
    [
      [loose("swapped"), /does not have that id/],
      [loose(new Uint8Array(1e7), 5), /stated size/],
      [loose("small", 2 ** 40), /past the limit of 128 MiB/],
      [withDelta([1, 0x80, 0x80, 0x80, 0x80, 0x7f]), /past the limit of 128 MiB/],
      [withDelta([1, 9, 0x90, 9]), /outside its base/],
      [withDelta([2, 1, 0x90, 1]), /does not fit its base/],
      [packOf([[first, ...deltaOn(second, [0, 0])]]), /base is not in it/],
      [
        packOf([[first, ...deltaOn(second, [0, 0])], [second, ...deltaOn(first, [0, 0])]]),
        /chain of deltas/,
      ],
    ],
    ([changes, message]) =>
      throws(() => repositoryWith(changes).content(first, "blob"), { message }),
  );
});
