import { compileGlob, compileWildcard } from "../../lib/core/glob.ts";
import { equal, throws } from "../support/assert.ts";
import { Random } from "../support/random.ts";
import { eachRow } from "../support/table.ts";

Deno.test("globs match whole paths", async () => {
  await eachRow(
    [
      ["*.md", "a.md", true],
      ["*.md", "docs/a.md", false],
      ["*", ".hidden", true],
      ["**/*.md", "a.md", true],
      ["./docs/**", "docs/a/b.md", true],
      ["docs/**", "docs", false],
      ["a/**/b", "a/x/y/b", true],
      ["?.md", "🤖.md", true],
      ["[a-c][!0-9]", "bx", true],
      ["[a-c][!0-9]", "b1", false],
      ["[[:digit:]_][![:upper:]]", "7a", true],
      ["[[:digit:]_][![:upper:]]", "_A", false],
      ["[]-]", "-", true],
      ["[open", "[open", true],
      ["\\*", "*", true],
      ["\\*", "a", false],
      [`${"*a".repeat(200)}b`, "a".repeat(5000), false],
      [`${"**/a/".repeat(100)}b`, "a/".repeat(1000) + "c", false],
    ],
    ([glob, path, expected]) =>
      equal(compileGlob(glob)(path), expected, `${glob} on ${path}`.slice(0, 80)),
  );
  throws(() => compileGlob("a".repeat(1025)), { code: "limit-exceeded" });
});

Deno.test("property: a wildcard agrees with the regular expression that it stands for", () => {
  const random = new Random(1);
  for (let round = 0; round < 5000; round++) {
    const glob = random.text(["a", "b", "*", "?", "[ab]", "[^a]"], 6), name = random.text("abc", 7);
    const regex = new RegExp(`^${glob.replaceAll("?", ".").replaceAll("*", ".*")}$`);
    equal(compileWildcard(glob)(name), regex.test(name), `${glob} on ${name}`);
  }
});
