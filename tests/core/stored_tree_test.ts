import { readText } from "../../lib/core/read.ts";
import { deepEqual, equal, throws } from "../support/assert.ts";
import { filesOf } from "../support/git_fixture.ts";
import { eachRow } from "../support/table.ts";

const files = filesOf({
  "a/b/file": "text",
  "a/near": "-> b/file",
  "folder": "-> a/b",
  "chain": "-> folder/../near",
  "dangling": "-> gone",
  "loop": "-> loop",
  "up": "-> ../top/a",
  "absolute": "-> /top/a",
});

Deno.test("paths resolve as they would on disk", () =>
  eachRow([
    "a/b/file",
    "/top/a//b/./file",
    "../top/a/near",
    "folder/file",
    "folder/../near",
    "chain",
  ], (path) => {
    deepEqual([files.realPath(path), readText(files, path, 9)], ["/top/a/b/file", "text"]);
    equal(files.stat(path).inode, files.lstat("a/b/file").inode);
  }));

Deno.test("nothing exists beside the tree, or below a file", async () => {
  await eachRow(
    ["gone", "dangling", "a/b/file/x", "a/b/file/", "/etc"],
    (path) => equal(files.stat(path), undefined),
  );
  deepEqual(files.list("/"), [{ name: "top", kind: "directory" }]);
});

Deno.test("a link that leaves the tree is not taken for one that dangles", () =>
  eachRow([["up", "EXDEV"], ["absolute", "EXDEV"], ["loop", "ELOOP"]], ([path, errno]) => {
    equal(files.lstat(path).kind, "symlink");
    throws(() => files.stat(path), { errno });
    throws(() => files.lstat(`${path}/b`), { errno });
  }));

Deno.test("a path may start from a folder that the tree lacks", () =>
  eachRow(
    [["/else/where", "../../top/a"], ["/else", "b/../../top/a"], ["/top/new", "./../a"]],
    ([cwd, path]) => equal(filesOf({ a: "" }, cwd).realPath(path), "/top/a"),
  ));
