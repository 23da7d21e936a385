// Skills and fixtures as people save them.

import { Buffer } from "node:buffer";
import { recordSkill } from "../../../lib/skills/record.ts";
import { deepEqual, match, throws } from "../../support/assert.ts";
import { REPOSITORY, scratchTest } from "../../support/scratch.ts";
import { host } from "../support.ts";

const FROZEN = `${REPOSITORY}/fixtures/skills/format-1`;
const SKILL = "skills/bags/SKILL.md", FIXTURES = "fixtures.json";
const FILES = [SKILL, FIXTURES, "skills/bags/scripts/count.py", "skills/bags/scripts/list.rb"];

const utf16 = (text) => Buffer.from(text, "utf16le");
const ANY_FILE = {
  "BOM": (text) => `\ufeff${text}`,
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "CR": (text) => text.replaceAll("\n", "\r"),
  "BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "UTF-16LE": (text) => utf16(`\ufeff${text}`),
  "UTF-16BE": (text) => utf16(`\ufeff${text}`).swap16(),
};
const SPACING = {
  "blank lines between": (text) => text.replaceAll("\n", "\n\n"),
  "trailing spaces": (text) => text.replaceAll("\n", " \t\n"),
  "no last line end": (text) => text.trimEnd(),
  "wide colons": (text) => text.replaceAll(": ", " :   "),
};
const SKILL_ONLY = {
  "evolveguard's keys in capitals": (text) =>
    text.replace(/^(?:network|filesystem|scope|hooks):/gm, (key) => key.toUpperCase()),
  "capital values": (text) => text.replace(/true|read-write|```sh/g, (word) => word.toUpperCase()),
  "tabs": (text) => text.replace(/^ {2}(?=- [RB])/gm, "\t"),
  "four spaces": (text) =>
    text.replace(/^ +(?=-)/gm, "$&$&").replace(/^ +(?=command)/m, " ".repeat(18)),
  "comments": (text) => text.replace(/^network.*/m, "# Why.\n$& # Why."),
  "tildes": (text) => text.replaceAll("```", "~~~"),
  "no-break spaces": (text) => text.replace("ros2 s", "ros2\u00a0s"),
};

/** The lock of the frozen skill, with some of its files saved in another way. */
function lockOf(s, name, save, saved) {
  const root = `${name}, ${saved.length} é ${saved[0]?.[0]}`;
  for (const file of FILES) {
    const text = Deno.readTextFileSync(`${FROZEN}/${file}`);
    s.write(`${root}/${file}`, saved.includes(file) ? save(text) : text);
  }
  const { errors } = recordSkill(host, {
    path: s.path(root),
    fixtures: s.path(`${root}/${FIXTURES}`),
  });
  return errors?.[0].error.message ?? s.read(`${root}/waybill.lock`);
}

scratchTest("every ordinary way to save the files gives the same lock", (s) => {
  const clean = lockOf(s, "clean", String, []);
  match(clean, /recorder\/stop/);
  const groups = [[ANY_FILE, FILES], [SPACING, [SKILL, FIXTURES]], [SKILL_ONLY, [SKILL]]];
  const differing = groups.flatMap(([saves, files]) =>
    Object.keys(saves).filter((name) => lockOf(s, name, saves[name], files) !== clean)
  );
  deepEqual(differing, []);
});

scratchTest("what cannot be read as it was saved is refused with the cause", (s) => {
  const refusal = (name, save) => lockOf(s, name, save, [SKILL]);
  match(refusal("latin", (text) => Buffer.from(`${text}é`, "latin1")), /UTF-8/);
  match(refusal("no BOM", utf16), /UTF-16 with no BOM/);
  match(refusal("unclosed", (text) => text.replace("\n---", "")), /never closed/);
  const comma = (text) => text.replace("}\n]", "},\n]");
  throws(() => lockOf(s, "comma", comma, [FIXTURES]), /fixtures\.json.*JSON/);
});
