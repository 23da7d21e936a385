import { parseShell } from "../../../lib/core/shell/parse.ts";
import { deepEqual, throws } from "../../support/assert.ts";
import { allCommands } from "../../support/shell.ts";

Deno.test("parseShell finds each command and its words", () => {
  for (
    const [text, expected] of [
      [`A=1 a "b c" 'd'\\ e 2>f # g`, ["a,b c,d e"]],
      ["a $(b `c`) | (d; e)", ["a,$(b `c`)", "b,`c`", "c", "d", "e"]],
      ["case $x in a|b) c;; *) d;; esac", ["c", "d"]],
      ["cat <<E\nno $(a)\nE\ncat <<'E'\n$(no)\nE", ["cat", "a", "cat"]],
      ["if [[ a > b && c ]]; then f() { d; }; fi", ["d"]],
      ["echo don't\nb", ["echo,don't", "b"]],
    ]
  ) {
    const commands = allCommands(parseShell(text)).map(({ words }) =>
      words.map((w) => w.text).join()
    );
    deepEqual(commands.filter(Boolean), expected);
  }
  throws(() => parseShell("$(".repeat(9999)), { code: "limit-exceeded" });
});
