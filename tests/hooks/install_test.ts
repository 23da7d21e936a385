// `init --host`: the hooks go in and out, and all else in the settings stays as it was.

import { installHooks } from "../../lib/hooks/install.ts";
import { blankComments, withMember } from "../../lib/hooks/install/json_member.ts";
import { gatherLive } from "../../lib/hooks/status.ts";
import { deepEqual, equal, match, ok, rejects } from "../support/assert.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { Random } from "../support/random.ts";
import { Scratch, scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

const FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
};
const OWN_HOOKS = {
  hooks: { Stop: [{ hooks: [{ type: "command", command: "lint" }] }], Other: [] },
};

async function install(scratch, hosts, remove = false) {
  const project = { folder: scratch.dir, gate: { tests: "test" } };
  return await installHooks(REAL_HOST, project, { hosts, remove });
}

async function installed(scratch) {
  const { hooks } = await gatherLive(REAL_HOST, scratch.dir);
  return hooks.filter(({ installed }) => installed).map(({ host }) => host);
}

Deno.test("adding twice and removing gives back the very bytes", () =>
  eachRow([
    ["claude-code", '{"permissions": {"deny": ["Read(./.env)"]}}'],
    ["claude-code", '{\r\n\t"b": 12345678901234567890,\r\n\t"1": "\\u00e9"\r\n}\r\n'],
    ["claude-code", `${JSON.stringify({ ...OWN_HOOKS, model: "x" }, null, 4)}\n`],
    ["codex", `${JSON.stringify(OWN_HOOKS, null, 2)}\n`],
    ["codex", "{}\n"],
    ["gemini", '// Ours.\n{\n  "ui": { "hooks": "http://a" } // Why.\n  /* More. */\n}\n'],
  ], async ([host, before]) => {
    using scratch = new Scratch();
    scratch.write(FILES[host], before);
    equal((await install(scratch, [host]))[0].change, "added");
    const once = scratch.read(FILES[host]);
    deepEqual(await installed(scratch), [host]);
    equal((await install(scratch, [host]))[0].change, "unchanged");
    equal(scratch.read(FILES[host]), once);
    equal((await install(scratch, [host], true))[0].change, "removed");
    equal(scratch.read(FILES[host]), before);
    deepEqual(await installed(scratch), []);
  }));

Deno.test("settings that cannot be merged are refused, and no file is written", () =>
  eachRow([
    ["claude-code", '{"a": 1,}', /line 1: invalid JSON/],
    ["claude-code", "{\n// Not for this host.\n}", /line 2/],
    ["claude-code", "[]", /must be an object/],
    ["claude-code", '{"hooks": []}', /hooks must be an object/],
    ["claude-code", '{"hooks": {"Stop": {}}}', /hooks.Stop must be a list/],
    ["claude-code", '{"hooks": {"Stop": [{"hooks": 1}]}}', /must be a list/],
    ["gemini", '{"hooks": {/* Mine. */}}', /comment among the hooks .* would be lost/],
  ], async ([host, text, message]) => {
    using scratch = new Scratch();
    scratch.write(FILES[host], text);
    await rejects(install(scratch, ["codex", host]), message);
    equal(scratch.read(FILES[host]), text);
    deepEqual(scratch.list(), [FILES[host].split("/")[0]]);
  }));

scratchTest("a hook that a person has adapted is kept, and shares its group", async (scratch) => {
  const mine = { type: "command", command: "lint" };
  const adapted = { type: "command", command: "/opt/waybill hook --host codex" };
  scratch.write(
    FILES.codex,
    `\ufeff${JSON.stringify({ hooks: { Stop: [{ hooks: [mine, adapted] }] } })}`,
  );
  deepEqual(await installed(scratch), []);
  await install(scratch, ["codex"]);
  deepEqual(scratch.load(FILES.codex).hooks.Stop, [{ hooks: [mine, adapted] }]);
  await install(scratch, ["codex"], true);
  deepEqual(scratch.load(FILES.codex), { hooks: { Stop: [{ hooks: [mine] }] } });
});

scratchTest("hooks that are switched off do not count as installed", async (scratch) => {
  scratch.write(FILES["claude-code"], '{"disableAllHooks": true}');
  match((await install(scratch, ["claude-code"]))[0].todo.join(), /Remove disableAllHooks/);
  deepEqual(await installed(scratch), []);
});

scratchTest("init says what is left to do", async (scratch) => {
  const { stdout } = await scratch.run(["init", "--host", "codex"], { exit: 0 });
  match(stdout, /gate\.tests[^]*\/hooks and trust/);
  ok(scratch.read(FILES.codex).includes('"waybill hook --host codex || exit 1"'));
});

scratchTest("with hooks, init asks nobody to type begin and finish", async (scratch) => {
  scratch.write("test_arm.py", "");
  const { runs, next } = await scratch.json(["init", "--host", "gemini"], { exit: 0 });
  deepEqual([runs.length, next], [1, ["waybill status"]]);
});

Deno.test("in random objects, setting or removing a member changes that one alone", () => {
  const random = new Random(7), gap = () => random.text([" ", "\n", "/* } */", "// ,\n"], 2);
  const values = ["1", '"a\\"}//"', '{"hooks": [1, {}]}', "[]", "null"];
  for (let round = 0; round < 500; round++) {
    const keys = new Set(random.list(4, () => random.pick(["a", "b", "hooks", "c,"])));
    const members = [...keys].map((key) => `${gap()}"${key}": ${random.pick(values)}${gap()}`);
    const text = `${gap()}{${members.join(",")}${gap()}}${gap()}`,
      value = random.pick([undefined, [2]]);
    const { hooks: _, ...others } = JSON.parse(blankComments(text));
    const edited = withMember(text, "hooks", value);
    deepEqual(
      JSON.parse(blankComments(edited)),
      value ? { ...others, hooks: value } : others,
      text,
    );
    equal(
      edited.match(/\/\* \} \*\/|\/\/ ,/g)?.length,
      text.match(/\/\* \} \*\/|\/\/ ,/g)?.length,
      text,
    );
  }
});
