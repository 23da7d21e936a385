import { compileExcludes, literalExclude, trimExcludes } from "../../lib/core/excludes.ts";
import { equal } from "../support/assert.ts";
import { eachRow } from "../support/table.ts";

Deno.test("excludes read as .gitignore does", async () => {
  /** Patterns, a path (a directory if it ends in a slash), and whether it is left out. */
  const cases = [
    [["*.bag"], "src/a/run.bag", true],
    [["*.bag"], "src/a/run.bag.txt", false],
    [["build/"], "src/a/build/", true],
    [["build/"], "src/a/build", false],
    [["/build"], "src/build/", false],
    [["/src/build"], "src/build/", true],
    [["./src/build"], "src/build/", true],
    [["a/build"], "src/a/build/", false],
    [["**/a/build"], "src/a/build/", true],
    [["src/*.py"], "src/a/b.py", false],
    [["src/**/*.py"], "src/b.py", true],
    [["src/a/**"], "src/a/", false],
    [["src/a/**"], "src/a/b", true],
    [["*.log", "!keep.log"], "src/keep.log", false],
    [["!keep.log", "*.log"], "src/keep.log", true],
    [["\\!x"], "src/!x", true],
    [["*.bag  "], "src/run.bag", true],
    [["a\\  "], "src/a ", true],
    [["#h"], "src/#h", false],
    [["\\#h"], "src/#h", true],
    [["a[+-\\-]b"], "src/aZb", false],
    [["a[+-\\-]b"], "src/a,b", true],
    [["[z-a]"], "src/z", true],
    [["[a"], "src/[a", false],
    [["a\\"], "src/a\\", false],
    [["src/***/x"], "src/a/b/x", true],
    [[literalExclude("out[1]*")], "out[1]*/", true],
    [[literalExclude("out[1]*")], "out1/", false],
  ];
  await eachRow(cases, ([patterns, written, expected]) => {
    const path = written.replace(/\/$/, "");
    const excluded = compileExcludes(trimExcludes(patterns))(
      path,
      path.split("/").at(-1),
      path !== written,
    );
    equal(excluded, expected);
  });
});
