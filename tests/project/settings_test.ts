// waybill.json as people write it.

import { Buffer } from "node:buffer";
import { MAX_PROJECT_FILE_SIZE } from "../../lib/core/project_file.ts";
import { findProject, MAX_RUNS, parseProject } from "../../lib/project/settings.ts";
import { deepEqual, equal, match, throws } from "../support/assert.ts";
import { hostIn, projectTest, TEST_RUN } from "../support/project.ts";
import { REPOSITORY } from "../support/scratch.ts";
import { eachRow } from "../support/table.ts";

const parse = (text) => parseProject(text, "/ws/waybill.json");
/** The run's own keys start on line 3. */
const withRun = (keys, more = "") => `{"version": 1,\n"runs": {"test": {\n${keys}}}${more}}`;

Deno.test("a mistake is refused with its line and its remedy", async () => {
  await eachRow(
    [
      [
        withRun('"command": "c",\n"testResult": []'),
        /line 4: runs.test.testResult is an unknown key.*Did you mean testResults\?/,
      ],
      [withRun('"command": "c",\n"test-results": []'), /line 4.*Did you mean testResults\?/],
      [
        withRun('"command": "c"', ',\n"gates": {}'),
        /line 4: gates is an unknown key.*Did you mean gate\?/,
      ],
      [withRun('"command": "c"', ',"gate": {\n"sendback": 1}'), /line 4.*Did you mean sendBack\?/],
      [
        withRun('"command": "c"', ',"gate": {\n"tests": "tset"}'),
        /line 4.*which is no run.*Did you mean test\?/,
      ],
      [
        withRun('"command": "c"', ',"gate": {"sendBack": -1}'),
        /must be a whole number from 0 to 20/,
      ],
      [
        withRun('"command": "c"', ',"skills": {\n"failon": "drift"}'),
        /line 4.*Did you mean failOn\?/,
      ],
      [withRun('"watch": ["src"]'), /line 2: runs.test.command is missing/],
      [withRun('"command": " "'), /line 3: runs.test.command is blank/],
      [withRun('"command": "c", "watch": "src"'), /runs.test.watch must be a list/],
      [
        withRun('"command": "c", "only": ["files",\n"file"]'),
        /line 4: runs.test.only\[1\] must be "files" or/,
      ],
      [
        withRun('"command": "c", "exitCode": 0'),
        /exitCode differs from record to record.*as a flag/,
      ],
      [withRun('"command": "c", "follows": "bild"'), /follows is "bild", which is no run/],
      [withRun('"command": "c", "follows": "test"'), /follows leads in a circle/],
      [withRun('"command": "c",\n"command": "d"'), /line 4: the key "command" is there twice/],
      [withRun('"command": "c",\n'), /line 3: it has a comment or a trailing comma/],
      [withRun('"command": "c" // why\n'), /line 3: it has a comment or a trailing comma/],
      [withRun('"command": “c”'), /line 3: expected a value, and found "“"/],
      ['{"version": 1, "runs": {"../up": {"command": "c"}}}', /cannot be the name of a run/],
      ['{"version": 2, "new": true}', /project file version 2.*Use a newer waybill/],
      ['{"runs": {}}', /version is missing/],
      ["[]", /the top level must be an object/],
      ["", /line 1: expected a value, and found the end of the file/],
    ],
    ([text, expected]) =>
      throws(
        () => parse(text),
        (error) => (match(`${error.message}. ${error.remedy}`, expected), true),
      ),
  );
});

Deno.test("every key of format 1 is still read as it was written", () => {
  const text = Deno.readTextFileSync(`${REPOSITORY}/fixtures/project/format-1/every-key.json`);
  const { runs, skills, gate } = parse(text), written = JSON.parse(text);
  deepEqual(runs.get("test"), { name: "test", ...written.runs.test });
  deepEqual(gate, written.gate);
  deepEqual([skills.exclude, skills.failOn, skills.allowNarrowing], [["vendor"], "review", true]);
  deepEqual([skills.allow.length, skills.deny.length], [1, 1]);
});

Deno.test("a run comes after the one that it follows", () => {
  const runs = {
    c: { command: "c", follows: "b" },
    x: { command: "c" },
    b: { command: "c", follows: "a" },
    a: { command: "c" },
  };
  deepEqual([...parse(JSON.stringify({ version: 1, runs })).runs.keys()], ["a", "b", "c", "x"]);
});

projectTest(
  "the file reads the same however it was saved, and from any folder below",
  async (project) => {
    const text = project.read("waybill.json"),
      find = () => findProject(hostIn(project.path("src/arm")));
    const clean = find(), marked = `\ufeff${text.replaceAll("\n", "\r\n")}`;
    equal(clean.folder, project.dir);
    await eachRow(
      [marked, Buffer.from(marked, "utf16le"), Buffer.from(marked, "utf16le").swap16()],
      (saved) => {
        project.write("waybill.json", saved);
        deepEqual(find(), clean);
      },
    );
  },
);

projectTest("a file past a limit is refused by that limit", (project) => {
  const find = () => findProject(hostIn(project.dir));
  project.configure(
    Object.fromEntries(Array.from({ length: MAX_RUNS + 1 }, (_, n) => [`r${n}`, TEST_RUN])),
  );
  throws(find, /number of runs is past the limit of 1,000/);
  project.write("waybill.json", " ".repeat(MAX_PROJECT_FILE_SIZE + 1));
  throws(find, /past the limit of 1 MiB/);
});
