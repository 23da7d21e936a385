// One verdict over everything that can be found.

import { deepEqual, doesNotMatch, equal, match, ok } from "../support/assert.ts";
import { handoverTest, statuses } from "../support/handover.ts";
import { REAL_HOST, runInProcess } from "../support/in_process.ts";
import { asOrdinaryUser } from "../support/unprivileged.ts";
import { eachRow } from "../support/table.ts";

handoverTest("verify exits with the worst result, and writes nothing", async (project) => {
  await project.setUp("skill record @/skills/s/SKILL.md");
  const listing = async () => (await project.sh("find . | sort")).stdout, before = await listing();
  deepEqual(statuses(await project.json(["verify"], { exit: 0 })), [
    "handoff job holds",
    "evidence rec holds",
    "skill skills/waybill.lock holds",
    "skill skills/s/.evolveguard-baseline.json holds",
  ]);
  equal(await listing(), before);
  equal(
    statuses(await project.json(["verify", "--strict"], { exit: 2 }))[0],
    "handoff job incomplete",
  );

  project.write("skills/s/SKILL.md", "---\nname: s\nallowed-tools: Bash\n---\n");
  const report = await project.json(["verify", "skills/waybill.lock", "rec", "./rec/"], {
    exit: 1,
  });
  deepEqual(statuses(report), ["skill skills/waybill.lock differs", "evidence rec holds"]);
  deepEqual(report.items[1].report, await project.inspect(0));
  project.remove("skills/s/SKILL.md");
  equal((await project.json(["verify"], { exit: 2 })).items[3].report.error.code, "not-found");
});

handoverTest("finding nothing, in any named place, is exit 2", async (project) => {
  project.write("web/manifest.json", '{"name": "an app"}');
  project.write("web/broken/manifest.json", "{");
  project.write("web/.rec.waybill-tmp/manifest.json", project.read("rec/manifest.json"));
  await eachRow([
    ["web", /Nothing to verify in "web"/],
    ["nowhere", /no such file/],
    ["run.log", /is no folder/],
  ], async ([path, expected]) => {
    const report = await project.json(["verify", "rec", path], { exit: 2 });
    deepEqual(statuses(report), ["evidence rec holds"]);
    match(report.reasons.join(), expected);
  });
});

handoverTest("a damaged or linked record is still found", async (project) => {
  await project.sh(`mkdir all; for n in cut gone; do cp -r rec all/$n; done
    echo '{"record_' > all/cut/manifest.json; rm all/gone/manifest.json; ln -s ../rec all/linked; ln -s .. all/up`);
  deepEqual(statuses(await project.json(["verify", "all"], { exit: 2 })), [
    "evidence all/cut incomplete",
    "evidence all/gone incomplete",
    "evidence all/linked holds",
  ]);
});

handoverTest("a folder that cannot be searched is named", async (project) => {
  project.write("closed/file", "");
  const run = await asOrdinaryUser(project);
  await project.sh("chmod 0 closed");
  match((await run(["verify"], { exit: 2 })).stdout, /"closed": permission denied/);
});

handoverTest(
  "holds never hides a declared failure, and test results are judged",
  async (project) => {
    await project.addRecord("failed", { finish: "--exit-code 7" });
    for (const format of ["text", "markdown", "sarif", "html"]) {
      match(
        (await project.run(["verify", "--format", format], { exit: 0 })).stdout,
        /declared exit code 7/,
      );
    }
    const during = () =>
      project.write("build/a/r.xml", "<testsuite><testcase><error/></testcase></testsuite>");
    await project.addRecord("tested", { during, finish: "--exit-code 0 --test-results @/build" });
    equal(
      (await project.json(["verify", "tested"], { exit: 1 })).items[0].report.tests_status,
      "failures",
    );
  },
);

handoverTest("records that watch the same files share one scan", async (project) => {
  await project.addRecord("rec-b", { begin: "--watch src/arm" });
  await project.addRecord("rec-c", { begin: "--portable" });
  let scans = 0;
  const host = { ...REAL_HOST, hashQueue: () => (scans++, REAL_HOST.hashQueue()) };
  equal((await runInProcess(["verify", project.dir], { host })).code, 0);
  equal(scans, 2);
});

handoverTest("users' text stays text in every format", async (project) => {
  const name = "<img src=x>\x1b[2J`[a](b)|{0}@team\n# h\u202e";
  const inXml = name.replace(/[^\w ]/g, (char) => `&#${char.charCodeAt(0)};`);
  const during = () =>
    project.write(
      "build/a/r.xml",
      `<testsuite><testcase name="${inXml}"><error/></testcase></testsuite>`,
    );
  await project.addRecord("tested", { during, finish: "--exit-code 0 --test-results @/build" });
  project.write(`ws/src/${name}`, "");
  project.write(
    "skills/s/SKILL.md",
    `---\nname: ${JSON.stringify(name)}\nallowed-tools: Bash(<img src=x>)\n---\n`,
  );
  await project.run(["handoff", "attest", "job", "--id=r", `--input=${name}`, "--mode=full"], {
    exit: 0,
  });
  Deno.renameSync(project.path("rec"), project.path(name));

  const output = async (format, command = ["verify"]) => {
    const { stdout } = await project.run([...command, "--format", format]);
    // deno-lint-ignore no-control-regex
    doesNotMatch(stdout, /[\x1b\u202e]|^# h/m, format);
    return stdout;
  };
  match(await output("text"), /<img src=x>\\u001b\[2J/);
  ok(JSON.stringify(JSON.parse(await output("json"))).includes(JSON.stringify(name)));
  for (const command of [["verify"], ["skill", "check", "skills"], ["handoff", "audit", "job"]]) {
    const page = await output("html", command), comment = await output("markdown", command);
    match(page, /&lt;img src=x&gt;/);
    doesNotMatch(page, /<img|<script|<link|url\(|href="[^#]/);
    match(comment, /&#60;img/);
    doesNotMatch(comment, /<img|\]\(b\)|@team/);
    const { results } = JSON.parse(await output("sarif", command)).runs[0];
    ok(results.length > 0);
    for (const { message, locations } of results) {
      doesNotMatch(message.text, /[^\\]\[a\]\(b\)|[^{]\{0\}/);
      match(locations[0].physicalLocation.artifactLocation.uri, /^[\w./%()-]+$/);
    }
  }
});

handoverTest("thousands of changes fit each format's limit, and bury nothing", async (project) => {
  for (let n = 0; n < 5200; n++) {
    Deno.linkSync(project.path("run.log"), project.path(`ws/src/arm/file${n}`));
  }
  project.write("ws/src/arm/node.py", "edited");
  const output = async (format) => {
    equal(
      (await project.run(["verify", "--format", format, "--output", "report"], { exit: 1 })).stdout,
      "",
    );
    return project.read("report");
  };
  const comment = await output("markdown");
  ok(comment.length < 65_536);
  match(comment, /node\.py`: content changed[^]*5,200 entries: added/);
  match(await output("html"), /node\.py<\/code><span class="chip content">[^]*5,200 entries/);
  const [{ results, tool }] = JSON.parse(await output("sarif")).runs;
  equal(results.length, 5000);
  equal(results[1].locations[0].physicalLocation.artifactLocation.uri, "ws/src/arm/node.py");
  equal(
    new Set(results.map((result) => result.partialFingerprints.primaryLocationLineHash)).size,
    5000,
  );
  ok(results.every(({ ruleId }) => tool.driver.rules.some(({ id }) => id === ruleId)));
});

handoverTest("--output never replaces what was judged", async (project) => {
  await project.setUp("pack @/rec --output @/p.tar.gz");
  for (const output of ["p.tar.gz", "rec/manifest.json", "skills/waybill.lock"]) {
    match(
      (await project.run(["verify", ".", "p.tar.gz", "--output", output], { exit: 2 })).stderr,
      /reads that file/,
    );
  }
  match(
    (await project.run(["verify", ".", "p.tar.gz", "--output=-"], { exit: 0 })).stdout,
    /4 items hold/,
  );
});
