// The git reader beside the real git. GIT_REPOSITORIES names more clones to read whole, split by `:`.

import { commitFiles } from "../../lib/core/git/commit_files.ts";
import { openRepository } from "../../lib/core/git/repository.ts";
import { resolveCommit } from "../../lib/core/git/revision.ts";
import { readText } from "../../lib/core/read.ts";
import { deepEqual, equal, match, ok, rejects, throws } from "../support/assert.ts";
import { gitTest } from "../support/git.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { eachRow } from "../support/table.ts";
import { describeTree } from "../support/trees.ts";

/** Edits to a long file make deltas, and one above 64 KiB makes the longest copies. */
const HISTORY =
  `git init -q repo; cd repo; mkdir -p a/b; : > empty; ln -s a/b/long link; ln -s ../.. a/b/up
  echo run > 'a/é x.sh'; chmod +x a/*.sh; head -c 70000 /dev/urandom > noise
  for n in 1 2 3 4 5 6; do seq $n 30000 > a/b/long; echo $n > a/n; commit; done
  git tag light HEAD~4; git tag -am one v1 HEAD~3; git tag -am two v2 v1 2> /dev/null
  git checkout -qb side HEAD~2; echo side > side; commit; git checkout -q main; git merge -qm merge side`;

/** Compares every object with git's account of it. `read` has checked the content against its id. */
async function readAllObjects(scratch, path) {
  const listing = await scratch.git(
    `git -C '${path}' cat-file --batch-all-objects --batch-check --unordered`,
  );
  const repository = await openRepository(REAL_HOST, path), lines = listing.split("\n");
  for (const line of lines) {
    const [id] = line.split(" "), stored = repository.object(id), { type, content } = stored.read();
    deepEqual([`${id} ${type} ${content.length}`, stored.size()], [line, content.length]);
    if (type === "tree") repository.tree(id);
    if (type === "commit") repository.commit(id);
  }
  return lines.length;
}

gitTest(
  "every object and every file reads as git has it, however it is stored",
  async (scratch) => {
    await scratch.git(HISTORY);
    const reindex = (version) =>
      `git gc -q; git index-pack --index-version=${version} -o new .git/objects/pack/*.pack; mv -f new .git/objects/pack/*.idx`;
    await eachRow([
      ["loose", "cp -r ../repo/. ."],
      ["packed", "cp -r ../repo/. .; git gc -q --aggressive"],
      ["deltas by id", "cp -r ../repo/. .; git -c repack.useDeltaBaseOffset=false repack -adfq"],
      ["not compressed", "cp -r ../repo/. .; git -c pack.compression=0 repack -adFq"],
      ["index version 1", `cp -r ../repo/. .; ${reindex("1")}`],
      ["long offsets", `cp -r ../repo/. .; ${reindex("2,12")}`],
      [
        "many packs",
        "cp -r ../repo/. .; git repack -dq; : > n; commit; git repack -dq --write-midx",
      ],
      ["bare", "git clone -q --bare --no-local ../repo ."],
      ["alternates", "git clone -q --shared ../repo ../middle; git clone -q --shared ../middle ."],
      ["a git folder elsewhere", "git clone -q --separate-git-dir ../elsewhere ../repo ."],
      ["a linked worktree", `git -C ../repo worktree add -q --detach "$PWD" v1`],
    ], async ([name, script]) => {
      Deno.mkdirSync(scratch.path(name));
      const head = await scratch.git(
        `{ ${script}; } > /dev/null; mkdir '../${name}.out'
      git archive HEAD | tar -xC '../${name}.out'; git rev-parse HEAD`,
        name,
      );
      ok(await readAllObjects(scratch, scratch.path(name)) > 30);
      const repository = await openRepository(REAL_HOST, scratch.path(`${name}/a/gone`));
      equal(resolveCommit(repository, "HEAD"), head);
      deepEqual(
        describeTree(commitFiles(repository, head), scratch.path(name)),
        describeTree(REAL_HOST, scratch.path(`${name}.out`)),
      );
    });
  },
);

for (const path of Deno.env.get("GIT_REPOSITORIES")?.split(":") ?? []) {
  gitTest(`every object of ${path}`, async (scratch) => {
    console.log(`${await readAllObjects(scratch, Deno.realPathSync(path))} objects`);
  });
}

gitTest("revisions name the commits that git takes them for", async (scratch) => {
  const [id, described] = (await scratch.git(`${HISTORY}; cd ..; git clone -q repo clone; cd clone
    git branch light; git branch -q --track local main; git fetch -q origin side; git reset -q --hard HEAD~
    git pack-refs --all; git tag -f light HEAD~ > /dev/null; git rev-parse HEAD; git describe`))
    .split("\n");
  const repository = await openRepository(REAL_HOST, scratch.path("clone"));
  await eachRow([
    ...["HEAD", "@", "main", "heads/main", "refs/heads/main", "light", "heads/light", "v1", "v2"],
    ...[
      "origin",
      "origin/side",
      "FETCH_HEAD",
      "ORIG_HEAD",
      id,
      id.slice(0, 7).toUpperCase(),
      described,
    ],
    ...[
      "HEAD~",
      "HEAD~2",
      "@~0",
      "HEAD^",
      "HEAD^^",
      "origin/main^2",
      "origin^2~2^0",
      "v2^{}",
      "v2^{commit}~",
    ],
    ...["@{u}", "main@{upstream}^2", "local@{u}", "HEAD@{1}", "@{0}", "main@{1}~"],
  ], async (revision) => {
    const expected = await scratch.git(`git rev-parse '${revision}^{commit}'`, "clone");
    equal(resolveCommit(repository, revision), expected);
  });
  await eachRow(
    [
      ["nowhere", /git fetch/],
      ["side", /"origin\/side"/],
      ["HEAD~99", /first commit/],
      ["HEAD^2", /no parent number 2/],
      ["../config", /does not read/],
      ["config", /has no "config"/],
      ["main...origin/side", /git merge-base main origin\/side/],
      ["HEAD:a", /git rev-parse/],
      ["", /does not read/],
      [repository.commit(id).tree, /not a commit/],
    ],
    ([revision, expected]) =>
      throws(
        () => resolveCommit(repository, revision),
        (error) => (match(`${error.message} ${error.remedy}`, expected), true),
      ),
  );
});

gitTest(
  "what a shallow or partial clone lacks is an error whose command mends it",
  async (scratch) => {
    await scratch.git(`${HISTORY}; git config uploadpack.allowFilter true`);
    await eachRow([
      ["--depth=1", "HEAD~3", /`(git fetch --unshallow)`/],
      ["--depth=1", "origin/side", /`(git fetch origin .*)`/],
      ["--filter=blob:none", "HEAD~3", /`(git .*)`/],
      ["--filter=tree:0", "HEAD~3", /`(git .*)`/],
    ], async ([flag, revision, command]) => {
      await scratch.git(`rm -rf clone; git clone -q ${flag} "file://$PWD/repo" clone`);
      const read = async () => {
        const repository = await openRepository(REAL_HOST, scratch.path("clone"));
        return describeTree(
          commitFiles(repository, resolveCommit(repository, revision)),
          repository.top,
        );
      };
      const error = await read().catch((error) => error);
      equal(error.code, "not-found");
      await scratch.git(command.exec(error.remedy)[1], "clone");
      ok("a/n" in await read());
    });
  },
);

gitTest(
  "SHA-256 is refused by name, and so is a folder outside any repository",
  async (scratch) => {
    await rejects(openRepository(REAL_HOST, scratch.dir), /not in a git repository/);
    await scratch.git("git init -q --object-format=sha256");
    await rejects(openRepository(REAL_HOST, scratch.dir), {
      code: "unsupported",
      message: /SHA-256/,
    });
  },
);

gitTest("a submodule is read at the commit that is pinned", async (scratch) => {
  await scratch.git(`git init -q dep; cd dep; echo 1 > d; commit; git init -q ../repo; cd ../repo
    git submodule -q add --name a/b ../dep dep; commit; : > n; commit
    (cd dep; echo 2 > d; commit); commit; git clone -q . ../plain`);
  const filesAt = async (path, revision, other) => {
    const repository = await openRepository(REAL_HOST, scratch.path(path));
    const [commit, otherCommit] = [revision, other ?? revision].map((name) =>
      resolveCommit(repository, name)
    );
    return commitFiles(repository, commit, other && otherCommit);
  };
  const read = async (path, revision) =>
    readText(await filesAt(path, revision), scratch.path("repo/dep/d"), 9);
  deepEqual([
    await read("repo", "HEAD~"),
    await read("repo", "HEAD"),
    await read("repo/dep", "HEAD~"),
  ], ["1\n", "2\n", "1\n"]);
  await scratch.git("git -C repo submodule -q deinit dep");
  equal(await read("repo", "HEAD~"), "1\n");

  const unfetched = scratch.path("plain/dep"), old = await filesAt("plain", "HEAD~", "HEAD");
  deepEqual((await filesAt("plain", "HEAD~", "HEAD~2")).list(unfetched), []);
  throws(() => old.list(unfetched), { remedy: /git submodule update/ });
});

gitTest("a bare repository that was committed as files is only files", async (scratch) => {
  await scratch.git("git init -q; git init -q --bare skills; commit; git init -q --bare untracked");
  const topOf = async (path) => (await openRepository(REAL_HOST, scratch.path(path))).top;
  deepEqual([await topOf("skills"), await topOf("untracked")], [
    scratch.dir,
    scratch.path("untracked"),
  ]);
});
