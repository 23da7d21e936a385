// What every command shares: parsing, help, errors and output.

import { jsonOutput } from "../../lib/cli/json_output.ts";
import { createProgress } from "../../lib/cli/progress.ts";
import { COMMANDS, GROUPS } from "../../lib/cli/table.ts";
import { deepEqual, equal, match, ok } from "../support/assert.ts";
import { workspaceTest } from "../support/evidence.ts";
import { Random } from "../support/random.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

scratchTest("every level has help with an example", async (scratch) => {
  for (const name of ["", ...[...GROUPS, ...COMMANDS].map(({ name }) => name)]) {
    const { stdout } = await scratch.run([...name.split(" ").filter(Boolean), "--help"], {
      exit: 0,
    });
    match(stdout, new RegExp(`Usage: waybill ${name}[^]*Examples?:\\n[^]*waybill `));
  }
  match((await scratch.run(["--version"], { exit: 0 })).stdout, /^waybill \d+\.\d+\.\d+ \(Deno \d/);
});

scratchTest("a usage error is exit 2, and says what to do", async (scratch) => {
  await eachRow(
    [
      ["", /Missing a command.\n.*evidence, skill/],
      ["evidnce", /Did you mean evidence\?/],
      ["inspect rec", /Did you mean evidence inspect\?/],
      ["evidence inspcet", /Did you mean inspect\?/],
      ["evidence inspect", /Missing record DIR/],
      ["evidence inspect a b", /Unexpected argument "b"/],
      ["evidence inspect a --worksapce w", /Did you mean --workspace\?/],
      ["evidence inspect a --workspace", /--workspace needs a value/],
      ["evidence inspect a --workspace=", /--workspace must be a path/],
      ["evidence inspect a --expect=1 --expect=2", /given twice/],
      ["evidence inspect a --format jsn", /one of text, json.*\nDid you mean json\?/],
      ["evidence begin --scope s", /Missing --output, --command/],
      ["evidence finish a --exit-code -1", /from 0 to 255, not -1/],
      ["evidence finish a --exit-code 0x1", /from 0 to 255, not "0x1"/],
    ],
    async ([line, expected]) =>
      match((await scratch.run(line.split(" ").filter(Boolean), { exit: 2 })).stderr, expected),
  );

  const { error } = await scratch.json(["evidence", "inspect", "--nope"], { exit: 2 });
  deepEqual([error.code, Object.keys(error)], ["usage", ["code", "message", "remedy"]]);
});

workspaceTest("values and paths may start with a dash", async (ws) => {
  const args = ["--workspace", "ws", "--output=-rec", "--scope", "- a list", "--command=--help"];
  const { declared } = await ws.json(["evidence", "begin", ...args], { exit: 0 });
  deepEqual(declared, { command: "--help", scope: "- a list" });
  const { stdout } = await ws.run(["evidence", "inspect", "--", "-rec"], { exit: 2 });
  match(stdout, /never finished/);
});

workspaceTest("a closed pipe keeps the verdict, and a full disk is exit 2", async (ws) => {
  await ws.record();
  for (let n = 0; n < 1000; n++) ws.write(`ws/src/${n}`, "");
  const piped = await ws.sh("(waybill evidence inspect rec || echo $? >&2) | true");
  equal(piped.stderr, "1\n");
  if (Deno.build.os !== "linux") return;
  const full = await ws.sh("waybill evidence inspect rec > /dev/full", { exit: 2 });
  match(full.stderr, /standard output.*no space left/);
});

Deno.test("property: JSON printed in pieces is JSON.stringify's, with no raw control", () => {
  const random = new Random(7);
  const value = (depth) =>
    random.pick([
      () => random.pick([null, 1.5, true, "a\n", undefined]),
      () => random.list(3, () => depth > 0 ? value(depth - 1) : 0),
      () =>
        Object.fromEntries(
          random.list(3, () => [random.pick("abc"), depth > 0 ? value(depth - 1) : 0]),
        ),
      () => Array.from({ length: depth === 1 ? 2001 : 1 }, (_, n) => ({ n })),
    ])();
  for (let round = 0; round < 100; round++) {
    const data = { data: value(3) };
    equal([...jsonOutput(data)].join(""), `${JSON.stringify(data, null, 2)}\n`);
  }
  equal([...jsonOutput("\x1b\x9b\u202e")].join(""), '"\\u001b\\u009b\\u202e"\n');
});

Deno.test("progress shows on a terminal only, and only after a second", () => {
  for (const isTerminal of [true, false]) {
    let written = "", now = 0;
    const write = ([bytes]) => written += new TextDecoder().decode(bytes);
    const progress = createProgress({ isTerminal, write }, () => now);
    progress.report(() => "early");
    now = 1001;
    progress.report(() => "late");
    progress.clear();
    ok(written === (isTerminal ? "\r\x1b[Klate\r\x1b[K" : ""), JSON.stringify(written));
  }
});
