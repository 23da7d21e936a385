// `begin --git` beside the real `git status`, and its export beside the real vcstool.

import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { GitScratch, gitTest } from "../support/git.ts";
import { eachRow } from "../support/table.ts";

/** The files are dated back, so that git trusts its index as it does a while after a checkout. */
const ARM = `mkdir -p src/arm/lib src/arm/docs; cd src/arm; git init -q
  printf 'one\\n' > a.txt; printf 'two\\n' > lib/b.txt; echo three > docs/c.md; : > empty
  echo '*.log' > .gitignore; ln -s a.txt link; touch -d 2020-01-01 a.txt lib/b.txt docs/c.md; commit`;

const SUBMODULE = `git init -q "$HOME/dep"; (cd "$HOME/dep"; echo 1 > d; commit; echo 2 > d; commit)
  git submodule -q add "$HOME/dep" dep; commit`;
const CRLF = `printf 'x\\r\\ny\\r\\n' > w.txt`;
const MANY = "for n in $(seq 300); do echo $n > lib/f$n; done; commit";

/** Each script runs in the checkout. The state is stated too, so that no case is clean by mistake. */
const CASES = [
  ["clean", "fresh", ""],
  ["clean", "packed", "git gc -q"],
  ["clean", "touched", "touch a.txt lib/b.txt empty; touch -h link"],
  ["clean", "copied", "cd ..; cp -r arm copy; rm -rf arm; mv copy arm"],
  ["clean", "detached", "git checkout -q --detach"],
  ["clean", "staged and taken back", "echo x > n; git add n; git rm -qf n"],
  ["clean", "an empty folder", "mkdir -p new/deeper"],
  ["modified", "edited", "echo ONE > a.txt"],
  [
    "modified",
    "edited, with size and mtime kept",
    "sleep 1; echo ONE > a.txt; touch -d 2020-01-01 a.txt",
  ],
  ["modified", "an empty file filled", "echo x > empty"],
  ["modified", "deleted", "rm -r a.txt lib"],
  ["modified", "staged", "echo ONE > a.txt; echo n > lib/n; git add -A"],
  ["modified", "staged, then undone on disk", "echo ONE > a.txt; git add -A; echo one > a.txt"],
  ["modified", "staged removal", "git rm -q --cached lib/b.txt"],
  ["modified", "renamed", "git mv lib moved"],
  ["modified", "a soft reset", "echo ONE > a.txt; commit; git reset -q --soft HEAD~"],
  ["modified", "intent to add", ": > n; git add -N n"],
  ["modified", "untracked", "mkdir -p new/deeper; echo n > 'new/deeper/é n'"],
  ["modified", "a link moved", "ln -sf empty link"],
  ["modified", "a file for a link", "rm link; printf a.txt > link"],
  ["modified", "a folder for a file", "rm a.txt; mkdir a.txt; echo n > a.txt/n"],
  ["modified", "no commit yet", "rm -rf .git; git init -q; git add a.txt"],
  ["modified", "no index", "rm .git/index"],
  [
    "modified",
    "a conflict",
    `git checkout -qb x; echo x > a.txt; commit; git checkout -q main
    echo y > a.txt; commit; git merge -q x > /dev/null || true`,
  ],
  ["modified", "made executable", "chmod +x a.txt"],
  ["clean", "filemode off", "git config core.fileMode false; chmod +x a.txt"],
  ["clean", "symlinks off", "git config core.symlinks false; rm link; printf a.txt > link"],

  ["clean", "ignored", "echo n > lib/n.log"],
  ["modified", "ignored, but tracked", "echo n > n.log; git add -f n.log; commit; echo m > n.log"],
  ["modified", "taken back from ignored", "echo '!n.log' > lib/.gitignore; commit; : > lib/n.log"],
  ["clean", "info/exclude", "echo n >> .git/info/exclude; : > n"],
  ["clean", "the user's ignores", "mkdir -p ~/.config/git; echo n > ~/.config/git/ignore; : > n"],
  [
    "clean",
    "an included excludesFile",
    `echo n > ~/list; : > n
    git config -f ~/more core.excludesFile '~/list'; git config --global include.path more`,
  ],
  [
    "modified",
    "includes by condition",
    `echo n > ~/yes; echo m > ~/no; : > n; : > m
    git config -f ~/a core.excludesFile '~/yes'; git config -f ~/b core.excludesFile '~/no'
    git config --global 'includeIf.gitdir:src/arm/.path' a
    git config --global 'includeIf.onbranch:other.path' b`,
  ],
  ["clean", "case ignored", "git config core.ignoreCase true; : > N.LOG"],

  ["clean", "autocrlf", `git config core.autocrlf true; ${CRLF}; commit; touch w.txt`],
  [
    "modified",
    "autocrlf, edited",
    `git config core.autocrlf true; ${CRLF}; commit; sed -i s/x/z/ w.txt`,
  ],
  ["modified", "line ends changed", "git config core.autocrlf true; printf 'one\\r\\n' > a.txt"],
  [
    "clean",
    "committed CRLF under text=auto",
    `${CRLF}; commit; echo '* text=auto' > .git/info/attributes; touch w.txt`,
  ],
  [
    "modified",
    "committed CRLF under text",
    `${CRLF}; commit; echo '* text' > .git/info/attributes; touch w.txt`,
  ],
  [
    "clean",
    "eol, by a macro",
    `printf '[attr]dos eol=crlf\\n*.txt dos\\n' > .gitattributes; ${CRLF}; commit; touch w.txt`,
  ],
  [
    "clean",
    "binary",
    `printf '* text\\nw.* binary\\n' > .gitattributes; ${CRLF}; commit; touch w.txt`,
  ],
  [
    "clean",
    "LFS",
    "git lfs install --local; git lfs track '*.bag'; echo 1 > x.bag; commit; touch x.bag",
  ],
  [
    "modified",
    "LFS, edited",
    "git lfs install --local; git lfs track '*.bag'; echo 1 > x.bag; commit; echo 2 > x.bag",
  ],

  ["modified", "index version 4", `${MANY}; git update-index --index-version 4; echo x > lib/f77`],
  [
    "modified",
    "a split index",
    `${MANY}; git update-index --split-index; git config splitIndex.maxPercentChange 100
    git rm -q lib/f1*; echo x > lib/f77; echo n > n; commit; echo y > lib/f78`,
  ],
  ["clean", "caches in the index", "git update-index --untracked-cache; git status > /dev/null"],
  ["clean", "a sparse checkout", "git sparse-checkout set lib"],
  [
    "modified",
    "a sparse index",
    "git sparse-checkout set --sparse-index lib; echo x > lib/b.txt; git add -A",
  ],
  [
    "clean",
    "a shallow clone",
    `echo x > n; commit; cd ..; mv arm ~; git clone -q --depth 1 "file://$HOME/arm"`,
  ],
  ["clean", "a linked worktree", "cd ..; mv arm ~; git -C ~/arm worktree add -q -b side $PWD/arm"],
  [
    "modified",
    "a linked worktree, staged",
    `cd ..; mv arm ~; git -C ~/arm worktree add -q -b side $PWD/arm
    cd arm; echo x > a.txt; git add -A`,
  ],

  ["clean", "a submodule", SUBMODULE],
  ["clean", "a submodule not fetched", `${SUBMODULE}; git submodule -q deinit dep`],
  ["modified", "a submodule edited", `${SUBMODULE}; echo 3 > dep/d`],
  ["modified", "a submodule with a new file", `${SUBMODULE}; : > dep/n`],
  ["modified", "a submodule moved", `${SUBMODULE}; git -C dep checkout -q HEAD~`],
  ["modified", "a submodule removed", `${SUBMODULE}; rm -r dep`],
  [
    "clean",
    "a submodule overlooked",
    `${SUBMODULE}; git config submodule.dep.ignore dirty; : > dep/n`,
  ],
  ["modified", "a repository inside", "git init -q inner; cd inner; : > n; commit"],
  ["clean", "an ignored repository inside", "git init -q inner.log; cd inner.log; : > n; commit"],
];

async function begin(scratch, ...flags) {
  const { code, data } = await scratch.waybill(
    ...["evidence", "begin", "--git", "--links", "record", "--scope", "s", "--command", "c"],
    ...["--workspace", scratch.dir, "--output", scratch.path("record"), ...flags],
  );
  equal(code, 0, JSON.stringify(data.observed?.reasons));
  return data.observed.git;
}

async function finishAndInspect(scratch, ...flags) {
  const record = scratch.path("record");
  await scratch.waybill(
    "evidence",
    "finish",
    record,
    "--exit-code=0",
    "--log",
    scratch.write("log", ""),
  );
  return () => scratch.waybill("evidence", "inspect", record, ...flags);
}

Deno.test("the state, the paths and the commit are those that git gives", () =>
  eachRow(CASES, async ([state, , script]) => {
    using scratch = new GitScratch();
    await scratch.git(`${ARM}\n${script}`);
    // waybill looks first, as `git status` refreshes the index.
    const checkouts = await begin(scratch);
    equal(checkouts[0].state, state, JSON.stringify(checkouts[0]));
    for (const { path, commit, branch, modified } of checkouts) {
      const [id, name, status] = (await scratch.git(
        `git rev-parse -q --verify HEAD || echo; git symbolic-ref -q --short HEAD || echo
        git status --porcelain -z --untracked-files=all --no-renames; echo .`,
        path,
      )).split("\n");
      const paths = new Set(status.split("\0").slice(0, -1).map((line) => line.slice(3)));
      deepEqual([commit, branch, modified], [id || null, name || null, [...paths].sort()]);
    }
  }));

Deno.test("what cannot be known is unknown, with the reason, and hides no other checkout", () =>
  eachRow([
    ["truncate -s 100 .git/index", /index.*is damaged.*git reset/],
    ["printf x | dd of=.git/index bs=1 seek=40 conv=notrunc status=none", /checksum is wrong/],
    ["echo garbage > .git/HEAD", /HEAD.*is damaged/],
    ["rm .git/HEAD", /HEAD.*is missing/],
    ["rm -rf .git/objects/??", /lacks the object/],
    ["echo '[broken' >> .git/config", /config.*line \d+/],
    ["git config include.path config", /include that loops/],
    ["rm -rf .git; echo 'gitdir: /nowhere' > .git", /git folder.*is missing/],
    ["rm -rf .git; git init -q --object-format=sha256; commit", /SHA-256/],
    ["git config extensions.refStorage reftable", /git refs migrate/],
    ["git update-index --assume-unchanged a.txt; echo ONE > a.txt", /told to overlook/],
    ["git update-index --skip-worktree a.txt; echo ONE > a.txt", /told to overlook/],
    [
      `git config filter.up.clean 'tr a-z A-Z'; echo 'n filter=up' > .gitattributes
      echo n > n; commit; touch n`,
      /filter=up.*git status/,
    ],
  ], async ([script, reason]) => {
    using scratch = new GitScratch();
    await scratch.git(`${ARM}; cp -r . ../nav\n${script}`);
    const [arm, nav] = await begin(scratch);
    deepEqual([arm.state, nav.state], ["unknown", "clean"]);
    match(arm.reason, reason);
  }));

Deno.test("only what is watched counts, however the checkout is reached", () =>
  eachRow([
    ["echo x > a.txt; git add -A; : > n", ["--watch=src/arm/lib"], { "src/arm": [] }],
    ["echo x > a.txt; rm lib/b.txt", ["--watch=src/arm/lib"], { "src/arm": ["lib/b.txt"] }],
    [": > n; : > m", ["--watch=src/arm/n"], { "src/arm": ["n"] }],
    ["echo x > a.txt; : > n.bag; : > x.pyc", ["--exclude=a.txt", "--exclude=*.bag"], {
      "src/arm": [],
    }],
    [": > n; cd ..; mv arm ~; ln -s ~/arm", [], { "src/arm": ["n"] }],
    [": > n; : > lib/m; cd ..; mv arm ~; ln -s ~/arm/lib", [], { "home/arm": ["lib/m"] }],
    ["cd ../..; git init -q", [], { ".": ["src/arm/"], "src/arm": [] }],
    ["cd ../..; git init -q; echo src > .gitignore", [], { "src/arm": [] }],
    ["rm -rf .git; mkdir .git", [], {}],
  ], async ([script, flags, expected]) => {
    using scratch = new GitScratch();
    await scratch.git(`${ARM}\n${script}`);
    const checkouts = await begin(scratch, ...flags);
    deepEqual(
      Object.fromEntries(checkouts.map(({ path, modified }) => [path, modified])),
      expected,
    );
  }));

gitTest(
  "a report has the commit now beside the recorded one, and git alters no verdict",
  async (scratch) => {
    await scratch.git(`${ARM}; git remote add fork https://fork.test/arm.git
      git remote add origin https://me:hunter2@git.test/arm.git; git remote set-url --add origin second`);
    const [{ commit, remote }] = await begin(scratch);
    equal(remote, "https://git.test/arm.git");
    const inspect = await finishAndInspect(scratch);
    doesNotMatch(scratch.read("record/manifest.json"), /hunter2/);

    const now = await scratch.git(
      "git checkout -qb fix; git commit -qm x --allow-empty; git rev-parse HEAD",
      "src/arm",
    );
    const moved = await inspect(), [checkout] = moved.data.observed.git;
    deepEqual([moved.code, checkout.commit, checkout.commit_now, checkout.branch_now], [
      0,
      commit,
      now,
      "fix",
    ]);

    scratch.remove("src/arm/.git");
    const bare = await inspect();
    deepEqual([bare.code, bare.data.observed.git[0].commit_now], [0, null]);
  },
);

gitTest("vcs import of the export gives a clone in which the record holds", async (scratch) => {
  await scratch.git(
    `${ARM}; ${SUBMODULE}; git clone -q . '../1.0 é: #x'; git -C ../1* submodule -q update --init`,
  );
  await begin(scratch, "--portable");
  const inspect = await finishAndInspect(scratch, "--workspace", scratch.path("clone"));
  await scratch.git("echo later > a.txt; commit", "src/arm");
  await scratch.git(
    "mkdir clone; waybill evidence export record --format repos > x.repos; vcs import clone < x.repos",
  );
  ok(scratch.read("x.repos").includes('# "src/arm" had no remote'));
  const { code, data } = await inspect();
  deepEqual([code, data.observed.changes, data.observed.git.length], [0, [], 4]);
  for (const { commit, commit_now } of data.observed.git) equal(commit_now, commit);
});
