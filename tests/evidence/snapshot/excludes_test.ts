import { compileExcludes } from "../../../lib/evidence/snapshot/excludes.ts";
import { equal } from "../../support/assert.ts";

Deno.test("excludes read as .gitignore does", () => {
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
  ];
  for (const [patterns, written, expected] of cases) {
    const path = written.replace(/\/$/, "");
    const excluded = compileExcludes(patterns)(path, path.split("/").at(-1), path !== written);
    equal(excluded, expected, `${patterns} on ${written}`);
  }
});
