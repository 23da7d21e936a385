import { diffSkill } from "../../lib/skills/diff.ts";
import { diffVersions } from "../../lib/skills/diff_revisions.ts";
import { scanSkillOrArchive } from "../../lib/skills/inventory.ts";
import { recordSkill } from "../../lib/skills/record.ts";
import { deepEqual, equal, rejects } from "../support/assert.ts";
import { packOf } from "../support/packs.ts";
import { scratchTest } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";
import { gist, host, skill, tree } from "./support.ts";

const OLD = { "a/SKILL.md": skill("allowed-tools: Read"), "commands/c.md": "`make all`" };
const NEW = { ...OLD, "a/SKILL.md": skill("allowed-tools: Read Write") };

function archive(s, name, top, files) {
  const members = Object.entries(files).map(([file, text]) => ({
    name: top + file,
    content: new TextEncoder().encode(text),
  }));
  return s.write(name, packOf(members));
}

scratchTest("folders, locks and archives compare with each other", async (s) => {
  const forms = (name, files) => [
    tree(s, name, files),
    recordSkill(host, { path: s.path(name) }).lockPath,
    archive(s, `${name}.tar.gz`, "", files),
  ];
  const older = forms("old", OLD), newer = forms("new", NEW);
  const releases = [archive(s, "1.tgz", "notes-1/", OLD), archive(s, "2.tgz", "notes-2/", NEW)];
  const pairs = [...older.flatMap((old) => newer.map((edited) => [old, edited])), releases];
  await eachRow(pairs, async ([old, edited]) => {
    deepEqual(gist(await diffVersions(host, { old, new: edited })), ["drift 1", "grant: Write"]);
  });
  equal((await scanSkillOrArchive(host, { path: releases[0] })).skills.length, 2);
});

scratchTest("a skill that is the same on both sides is not scanned", (s) => {
  // Scanning this script would be refused, for its nesting.
  const files = { ...OLD, "b/SKILL.md": skill(), "b/x.py": "(".repeat(1000) };
  const sides = { old: tree(s, "old", files), new: tree(s, "new", { ...files, ...NEW }) };
  deepEqual(gist(diffSkill(host, sides)), ["drift 1", "grant: Write"]);
  s.write("new/b/SKILL.md", skill("", "Edited."));
  equal(diffSkill(host, sides).exitCode, 2);
});

scratchTest("a skill that is removed takes its restrictions and guards along", (s) => {
  const guarded = skill("tools: Read\ndisallowedTools: Bash", "Never push to main.");
  const sides = {
    old: tree(s, "old", { ...OLD, "agents/x.md": guarded }),
    new: tree(s, "new", OLD),
  };
  deepEqual(gist(diffSkill(host, { ...sides, allowNarrowing: true })), [
    "pass 0",
    "vanished: Read",
  ]);
});

scratchTest("diff takes two paths or a base, and never a mixture", (s) =>
  eachRow([
    [{}, /OLD is missing/],
    [{ old: "a" }, /NEW is missing/],
    [{ old: "a", new: "b", head: "HEAD" }, /need --base/],
    [{ old: "a", new: "b", base: "HEAD" }, /only one path/],
    [{ base: "HEAD", path: s.dir }, /not in a git repository/],
  ], ([options, message]) => rejects(diffVersions(host, options), message)));
