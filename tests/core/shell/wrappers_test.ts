// One table of wrappers and one option splitter serve skills and handoffs alike.

import { splitArguments } from "../../../lib/core/shell/arguments.ts";
import { unwrap } from "../../../lib/core/shell/wrappers.ts";
import { details } from "../../skills/support.ts";
import { deepEqual, equal } from "../../support/assert.ts";
import { eachRow } from "../../support/table.ts";

Deno.test("a wrapper's command is found, and said to run here only if it does", () =>
  eachRow([
    // The line, whether it runs `tool`, and whether on this machine's files.
    ["env -u A B=1 nohup tool", true, true],
    ["doas -u root busybox tool", true, true],
    ["stdbuf -o L xargs -I {} tool", true, true],
    ["timeout -s KILL 5 tool", true, true],
    ["uv run --python 3.12 tool", true, true],
    ["bundle exec tool", true, true],
    ["docker exec -it -u root robot tool", true, false],
    ["chroot /srv tool", true, false],
    ["ssh robot tool", true, false],
    ["watch -n 1 tool", true, false],
    ["command -v tool", false, false],
    ["timeout 5 ls tool", false, false],
    ["bundle info tool", false, false],
    ["docker exec tool ls", false, false],
    ["ssh tool", false, false],
  ], ([line, runs, runsHere]) => {
    equal(details("shell", line, "exec.shell").includes("tool"), runs);
    equal(unwrap(line.split(" ")).words[0] === "tool", runsHere);
  }));

Deno.test("options are told from operands", () =>
  eachRow([
    ["head -n5 a - b", ["-n=5"], ["a", "-", "b"]],
    ["head --lines 5 a --bytes=2", ["--lines=5", "--bytes=2"], ["a"]],
    ["sed -ne 1p -- -a", ["-e=1p"], ["-a"]],
    ["tar xf a.tar b", ["-f=a.tar"], ["b"]],
    ["dd if=a of=b", ["-if=a", "-of=b"], []],
  ], ([line, values, operands]) => {
    const [program, ...args] = line.split(" "), parsed = splitArguments(program, args);
    deepEqual(parsed.values.map(({ option, value }) => `${option}=${value}`), values);
    deepEqual(parsed.operands, operands);
  }));
