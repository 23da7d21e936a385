import { Buffer } from "node:buffer";
import { deflateSync, gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { openArchive } from "../../lib/core/archive/open.ts";
import { commitFiles } from "../../lib/core/git/commit_files.ts";
import { applyDelta, resultSize } from "../../lib/core/git/delta.ts";
import { damagedGit } from "../../lib/core/git/errors.ts";
import { readIndex } from "../../lib/core/git/index_file.ts";
import { parseCommit, parseTag, parseTree } from "../../lib/core/git/object.ts";
import { resolveCommit } from "../../lib/core/git/revision.ts";
import { WorkTree } from "../../lib/core/git/work_tree.ts";
import { parseJson } from "../../lib/core/json.ts";
import { Attributes } from "../../lib/evidence/git/attributes.ts";
import { storedIgnorer } from "../../lib/evidence/git/ignores.ts";
import { decodeCheckouts, decodeIgnores } from "../../lib/evidence/git/model.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import {
  CHECKOUT_ARCHIVE,
  CODECS,
  filesOf,
  GIT_FILES,
  repositoryWith,
} from "../support/git_fixture.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { describeTree } from "../support/trees.ts";
import { zipOf } from "../support/zip.ts";

const damaged = damagedGit("input");
const pathOf = (pattern) => Object.keys(GIT_FILES).find((path) => pattern.test(path));
const history = (repository) =>
  ["HEAD", "v1", "HEAD~2"].map((revision) =>
    describeTree(commitFiles(repository, resolveCommit(repository, revision)), "/top")
  );

/** A Host that has nothing but these files. */
const hostOf = (files) => ({
  ...Object.fromEntries(
    ["cwd", "lstat", "stat", "list", "realPath", "open"].map((
      name,
    ) => [name, files[name].bind(files)]),
  ),
  env: () => undefined,
  codecs: REAL_HOST.codecs,
});

// Whatever the damage to an object, the files are the right ones or there is an error.
for (const [name, pattern] of [["a git pack", /\.pack$/], ["a git pack's index", /\.idx$/]]) {
  fuzzTest(name, () => {
    const path = pathOf(pattern), expected = history(repositoryWith());
    return {
      samples: [GIT_FILES[path]],
      run: (input) => deepEqual(history(repositoryWith({ [path]: input })), expected),
    };
  }, 10);
}

fuzzTest("a loose git object", () => {
  const path = pathOf(/^objects\/\w\w\//), expected = history(repositoryWith());
  return {
    samples: [inflateSync(GIT_FILES[path])],
    run: (input) => deepEqual(history(repositoryWith({ [path]: deflateSync(input) })), expected),
  };
}, 10);

for (
  const [type, parse] of Object.entries({ commit: parseCommit, tree: parseTree, tag: parseTag })
) {
  fuzzTest(`a git ${type}`, () => {
    const repository = repositoryWith(), commit = resolveCommit(repository, "HEAD");
    const ids = {
      commit,
      tree: repository.commit(commit).tree,
      tag: repository.references.resolve("refs/tags/v1").id,
    };
    return {
      samples: [repository.content(ids[type], type)],
      run: (input) => parse(input, damaged),
    };
  });
}

fuzzTest("a git delta", () => ({
  samples: [Uint8Array.of(100, 53, 0x91, 10, 50, 3, 1, 2, 3)],
  run(input) {
    const size = resultSize(input, damaged);
    if (size < 1e6) equal(applyDelta(new Uint8Array(100), input, damaged).length, size);
  },
}));

// Zeros stand for the checksum, so that the damage reaches the parser.
fuzzTest("git's index", () => ({
  samples: ["index-2", "index-4", "index-split"].map((name) => GIT_FILES[name].subarray(0, -20)),
  run: (input) =>
    readIndex(
      filesOf({ ...GIT_FILES, index: Buffer.concat([input, Buffer.alloc(20)]) }),
      CODECS,
      "/top",
    ),
}), 2);

fuzzTest("git's references", () => ({
  samples: [GIT_FILES["packed-refs"]],
  run: (input) => resolveCommit(repositoryWith({ "packed-refs": input }), "v1"),
}), 4);

fuzzTest("git's revisions", () => {
  const repository = repositoryWith();
  return {
    samples: ["HEAD~1^{commit}^", "main@{0}", "refs/tags/v1^0"],
    run: (_, text) => resolveCommit(repository, text),
  };
});

for (
  const [path, sample] of Object.entries({
    config:
      '[includeIf "gitdir:./"] path = more\n[remote "a"]\n\turl = "x\\ty" ; z\n[core]\nignoreCase',
    "info/exclude": "*.log\n!/a/**/[b-d]?\\ \nout/\n",
    "info/attributes": '[attr]m -text m\n"a b" eol=lf !x\n* m\n',
  })
) {
  fuzzTest(`git's ${path}`, () => ({
    samples: [sample],
    run(input) {
      const repository = repositoryWith({ [path]: input }), host = hostOf(repository.files);
      const tree = new WorkTree(host, repository);
      return [tree.ignores("a/b/c.log", false), new Attributes(host, tree).of("a/b")];
    },
  }), 4);
}

fuzzTest("what a record stores of git", () => {
  const git = [{
    path: "src",
    commit: "a".repeat(40),
    state: "modified",
    modified: ["a"],
    modified_count: 1,
  }];
  const areas = [{
    path: "src",
    prefix: "a",
    ignore_case: false,
    rules: [{ folder: ".", patterns: ["*.log"] }],
  }];
  return {
    samples: [JSON.stringify({ git, gitignore: { areas, kept: ["src/b.log"] } })],
    async run(_, text) {
      const root = parseJson(text, { path: "manifest", remedy: "" });
      decodeCheckouts(root.get("git"));
      (await storedIgnorer(hostOf(filesOf({})), decodeIgnores(root.get("gitignore"))))(
        "src/x/a.log",
        false,
        "/top/a",
      );
    },
  };
});

async function readArchive(bytes) {
  const files = await openArchive(hostOf(filesOf({ archive: bytes })), "archive");
  return describeTree(files, "/top/archive");
}

fuzzTest("a zip archive", () => ({
  samples: [zipOf(["a/b", "é"].map((name) => ({ name, content: Buffer.from(name.repeat(50)) })))],
  run: readArchive,
}));

fuzzTest("a gzipped tar archive", () => ({
  samples: [gunzipSync(Deno.readFileSync(CHECKOUT_ARCHIVE))],
  run: (input) => readArchive(gzipSync(input, { level: 1 })),
}), 20);
