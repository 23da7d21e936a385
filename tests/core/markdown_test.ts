import { codeSpans, links, parseMarkdown } from "../../lib/core/markdown.ts";
import { deepEqual } from "../support/assert.ts";

Deno.test("fences are found in lists and quotes, with their lines", () => {
  const blocks = parseMarkdown("a\n- ```Bash x\n  b\n  ```\n> ~~~\n> c\nd");
  deepEqual(blocks.map(({ text, language, line, endLine }) => [text, language, line, endLine]), [
    ["a", undefined, 1, 1],
    ["b", "bash", 2, 4],
    ["c", "", 5, 6],
    ["d", undefined, 7, 7],
  ]);
});

Deno.test("inline code and links", () => {
  deepEqual(codeSpans("`a` `` b`c `` `open").map(({ text }) => text), ["a", "b`c"]);
  deepEqual(links("[a](b.md), https://c.example/d.").map(({ target }) => target), [
    "b.md",
    "https://c.example/d",
  ]);
});
