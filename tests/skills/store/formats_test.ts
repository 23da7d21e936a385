// The files under fixtures/skills/format-1 and format-2 are frozen: never write them again.

import { judgeSkill, readSkillReport } from "../../../lib/skills/check.ts";
import { formatLock, readLock } from "../../../lib/skills/store/lock.ts";
import { deepEqual, equal, throws } from "../../support/assert.ts";
import { REPOSITORY, scratchTest } from "../../support/scratch.ts";
import { gist, host } from "../support.ts";

const FROZEN = `${REPOSITORY}/fixtures/skills/format-1`;
const frozen = (name) => Deno.readTextFileSync(`${FROZEN}/${name}`);
const check = (path) => (baseline) => judgeSkill(host, { path: `${FROZEN}/${path}`, baseline });
const report = (file) => readSkillReport(host, { file });

const isNewer = (key, value) =>
  ["findings", "review", "config"].includes(key) || (key === "verdict" && /^[a-z]/.test(value));

const FORMATS = [
  ["baseline.json", check("skills/bags/SKILL.md"), 0],
  ["waybill.lock", check("skills"), 0],
  ["report.json", report, 1],
  ["folder-report.json", report, 2],
];

Deno.test("version 1 of each format still opens, and means the same", () => {
  for (const [name, open, exit] of FORMATS) equal(open(`${FROZEN}/${name}`).exitCode, exit, name);
  for (const name of ["report.json", "folder-report.json"]) {
    const read = JSON.stringify(
      report(`${FROZEN}/${name}`),
      (key, value) => isNewer(key, value) ? undefined : value,
    );
    deepEqual(JSON.parse(read), JSON.parse(frozen(name)));
  }
});

Deno.test("version 2 of the lock and of the deep surface opens whole, and means the same", () => {
  const second = (name) => `${REPOSITORY}/fixtures/skills/format-2/${name}`;
  const lock = second("plugin/waybill.lock"), saved = second("folder-report.json");
  equal(formatLock(readLock(host, lock)), Deno.readTextFileSync(lock));
  deepEqual(gist(judgeSkill(host, { path: second("plugin"), strict: true })), ["pass 0"]);
  const file = { path: second("plugin/skills/bags/SKILL.md"), baseline: second("baseline.json") };
  deepEqual(gist(judgeSkill(host, { ...file, strict: true })), ["pass 0"]);
  deepEqual(report(saved), JSON.parse(Deno.readTextFileSync(saved)));
});

scratchTest("a newer version is refused by name, and a file cut short as malformed", (s) => {
  for (const [name, open] of FORMATS) {
    const newer = frozen(name).replace('"schemaVersion": 1', '"schemaVersion": 3');
    throws(() => open(s.write(name, newer)), { code: "format-too-new" });
    throws(() => open(s.write(name, frozen(name).slice(0, -10))), { code: "malformed" });
  }
  const deep = frozen("baseline.json").replace('"version": 1', '"version": 3');
  throws(() => FORMATS[0][1](s.write("deep.json", deep)), { code: "format-too-new" });
});
