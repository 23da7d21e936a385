// `begin --gitignore`, and the ignore rules, beside the real git.

import { IgnoreRules, parseIgnoreFile } from "../../lib/core/git/patterns.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { GitScratch, gitTest } from "../support/git.ts";
import { Random } from "../support/random.ts";
import { eachRow } from "../support/table.ts";

const WORKSPACE = `mkdir -p ws/src/arm/out ws/src/arm/vendor; cd ws; git init -q
  printf '*.log\\nout/\\nvendor/\\n' > .gitignore; printf '*.tmp\\n!keep.log\\n' > src/arm/.gitignore
  cd src/arm; echo 1 | tee a.c x.log x.tmp keep.log out/o vendor/v.c vendor/v.o forced.log
  git add -f vendor/v.c forced.log; commit`;

async function record(scratch, ...flags) {
  const folder = scratch.path("record");
  const begun = await scratch.waybill(
    ...[
      "evidence",
      "begin",
      "--gitignore",
      "--portable",
      "--links=record",
      "--scope=s",
      "--command=c",
    ],
    ...["--workspace", scratch.path("ws"), "--output", folder, ...flags],
  );
  await scratch.waybill(
    "evidence",
    "finish",
    folder,
    "--exit-code=0",
    "--log",
    scratch.write("log", ""),
  );
  return begun;
}

async function changes(scratch) {
  const { data: { observed } } = await scratch.waybill(
    "evidence",
    "inspect",
    scratch.path("record"),
  );
  deepEqual(observed.reasons, []);
  return observed.details.map(({ name }) => name.replace("src/arm/", ""));
}

Deno.test("what git ignores may change, and nothing else", () =>
  eachRow([
    ["", "echo 2 | tee x.log x.tmp new.log out/o out/p vendor/v.o; mkdir vendor/new", []],
    ["", "echo 2 | tee a.c keep.log forced.log vendor/v.c", [
      "a.c",
      "forced.log",
      "keep.log",
      "vendor/v.c",
    ]],
    ["", ": > new.c", ["new.c"]],
    ["", "git add -f x.log out/o", ["out/o", "x.log"]],
    ["", "git rm -q --cached forced.log; echo 2 > forced.log", ["forced.log"]],
    // No rule that is added later hides anything.
    ["", "echo new.c >> .gitignore; : > new.c", [".gitignore", "new.c"]],
    ["", "echo new.c >> ../../.gitignore", [".gitignore"]],
    ["", "echo new.c >> ../../.git/info/exclude; : > new.c", ["new.c"]],
    ["", "mkdir d; echo '*' > d/.gitignore; : > d/n", ["d/.gitignore", "d/n"]],
    // The record needs neither git's folder nor the user's rules again.
    ["", "rm -rf ../../.git", []],
    ["", "echo damaged > ../../.git/index", []],
    [
      "mkdir -p ~/.config/git; echo '*.bak' > ~/.config/git/ignore",
      "rm -r ~/.config; : > n.bak",
      [],
    ],
    // Other checkouts follow their own rules, even where the one around them ignores them.
    ["git init -q out/dep; : > out/dep/n.log", "echo 2 > out/dep/n.log", ["out/dep/n.log"]],
    ["", "git init -q new.log; : > new.log/n", ["new.log/n"]],
    [
      "git init -q ~/dep; echo '*.c' > ~/dep/.gitignore; ln -s ~/dep",
      ": > dep/n.c; : > dep/n.log",
      ["dep/n.log"],
    ],
    ["git init -q ~/dep; mkdir ~/dep/pkg; ln -s ~/dep/pkg pkg.log", ": > pkg.log/n", ["pkg.log/n"]],
    ["git init -q empty.log", ": > empty.log/n", ["empty.log/n"]],
    ["mkdir ~/plain; ln -s ~/plain plain.log", ": > plain.log/n", []],
    ["cd ../..; rm -rf .git; git init -q; echo '*' > .gitignore", "echo 2 > a.c", ["a.c"]],
  ], async ([before, after, expected]) => {
    using scratch = new GitScratch();
    await scratch.git(`${WORKSPACE}\n${before}`);
    equal((await record(scratch)).code, 0);
    await scratch.git(after, "ws/src/arm");
    deepEqual(await changes(scratch), expected);
  }));

gitTest("a watched path is watched although git ignores it", async (scratch) => {
  await scratch.git(WORKSPACE);
  await record(scratch, "--watch=src", "--watch=src/arm/out");
  scratch.write("ws/src/arm/out/o", "2");
  deepEqual(await changes(scratch), ["out/o"]);
  equal(scratch.load("record/manifest.json").record_version, 3);
});

gitTest("without a sound index, nothing is begun", async (scratch) => {
  await scratch.git(`${WORKSPACE}; truncate -s 50 ../../.git/index`);
  const { code, data } = await record(scratch);
  equal(code, 2);
  match(data.observed.reasons[0], /index.*is damaged/);
});

gitTest("property: random ignore files match what git says that they match", async (scratch) => {
  const names = ["a", "b", "ab", "é", "a b", "#a", "!a", "[a", "a "];
  const pieces = [
    ..."ab*?/!#[]\\ é.-",
    "**",
    "**/",
    "/**",
    "[a-b]",
    "[!a]",
    "[[:alpha:]]",
    "a/",
    "*",
  ];
  const paths = names.flatMap((
    name,
  ) => [`${name}.`, `${name}/a`, `${name}/b/${name}`, `${name}/ab/a/b`]);
  for (const path of paths) scratch.write(`repo/${path}`, "");
  await scratch.git("git init -q repo");
  const random = new Random(4);
  let ignoredInAll = 0;
  await eachRow(
    Array.from(
      { length: 400 },
      () => [".", "a"].map(() => random.list(4, () => random.text(pieces, 4)).join("\n")),
    ),
    async ([top, inner]) => {
      scratch.write("repo/.git/info/exclude", top);
      scratch.write("repo/a/.gitignore", inner);
      const listed = await scratch.exec(["git", "ls-files", "-zoi", "--exclude-standard"], {
        cwd: "repo",
        env: scratch.env,
        exit: 0,
      });
      const rules = new IgnoreRules(
        (folder) => parseIgnoreFile({ ".": top, a: inner }[folder] ?? ""),
        false,
      );
      const ignored = [...paths, "a/.gitignore"].filter((path) => rules.ignores(path, false));
      deepEqual(ignored.sort(), listed.stdout.split("\0").slice(0, -1).sort());
      ignoredInAll += ignored.length;
    },
  );
  ok(ignoredInAll > 1000);
});
