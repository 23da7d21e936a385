import { parseConfig } from "../../../lib/core/git/config.ts";
import { deepEqual, throws } from "../../support/assert.ts";
import { eachRow } from "../../support/table.ts";

Deno.test("configuration reads as `git config --list` prints it", () =>
  eachRow([
    ["\ufeff[Core]\r\n\tAutoCRLF\r\n", "core.autocrlf", "true"],
    ['[remote "Up.\\"s"] URL = a # b', 'remote.Up."s.url', "a"],
    ["; c\n[Branch.Main]\nremote=", "branch.main.remote", ""],
    ['[a]\nb = x  " ;y "\\t\\\n z  ', "a.b", "x   ;y \t z"],
  ], ([text, key, value]) => deepEqual(parseConfig(text, "config"), [[key, value]])));

Deno.test("an error has the line's number, and not its text", () =>
  eachRow(
    ["[secret", 'url = "secret', "url = \\secret", "1 = secret"],
    (line) =>
      throws(() => parseConfig(`[a]\n${line}\n`, "config"), { message: /^(?!.*secret).*line 2/ }),
  ));
