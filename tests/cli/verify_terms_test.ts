// The options that say what `verify` judges, and `evidence tests` on a pack.

import { deepEqual, equal, match } from "../support/assert.ts";
import { statuses } from "../support/handover.ts";
import { BUILD_AND_TEST, projectTest } from "../support/project.ts";

/** Packs a build and its tests as `run.tar.gz`, and returns the test record's digest. */
async function ship(project, cases = "a") {
  project.configure(BUILD_AND_TEST);
  await project.build();
  await project.test(cases);
  await project.call("pack --run test --output run.tar.gz");
  return (await project.call("evidence inspect --run test")).record_digest;
}

projectTest("a robot with no sources checks its build against a pack", async (project) => {
  await ship(project);
  Deno.renameSync(project.path("install"), project.path("opt"));
  for (const name of ["src", "build", ".waybill", "waybill.json"]) project.remove(name);
  const terms = "run.tar.gz --only produced --map install=opt";
  await project.call(`verify ${terms}`);
  await project.call(`evidence tests ${terms}`);
  match(
    await project.show(`verify ${terms}`),
    /finished \d{4}-\d\d-\d\d \d\d:\d\d UTC[^]*install at \/.*\/opt/,
  );
  project.write("opt/nav/node.py", "RATE = 11\n");
  deepEqual(statuses(await project.call(`verify ${terms}`, 1)), [
    "evidence run.tar.gz/build-1 differs",
    "evidence run.tar.gz/test-1 differs",
  ]);
  await project.call(`verify ${terms} --packages absent`, 2);
  await project.call(`evidence tests ${terms}`, 2);
});

projectTest("--expect accepts one record and the build that it follows", async (project) => {
  const digest = await ship(project);
  await project.call(`verify run.tar.gz --expect ${digest}`);
  await project.call(`evidence tests run.tar.gz --expect ${digest.slice("sha256:".length)}`);
  await project.call(`evidence tests run.tar.gz --expect sha256:${"0".repeat(64)}`, 2);
  await project.test();
  deepEqual(statuses(await project.call(`verify .waybill --expect ${digest}`, 2)), [
    "evidence .waybill/runs/build-1 holds",
    "evidence .waybill/runs/test-1 holds",
    "evidence .waybill/runs/test-2 incomplete",
  ]);
});

projectTest(
  "--packages must be met, and an option with nothing to judge is not",
  async (project) => {
    await ship(project);
    await project.call("verify run.tar.gz --packages arm");
    match(
      (await project.call("verify run.tar.gz --packages arm nav", 2)).items[1].report
        .tests_reasons[0],
      /"nav"/,
    );
    await project.call("verify run.tar.gz --all-packages", 2);
    match(
      (await project.call("verify .waybill/runs/build-1 --packages arm", 2)).reasons[0],
      /--packages needs/,
    );
    project.write("skills/s/SKILL.md", "---\nname: s\n---\nHello.\n");
    await project.call("skill record skills");
    match(
      (await project.call("verify skills --only produced", 2)).reasons[0],
      /--only needs an evidence record/,
    );
  },
);

projectTest("--fail-on and --allow-narrowing go to skills", async (project) => {
  const skill = (tools) =>
    project.write("skills/s/SKILL.md", `---\nname: s\nallowed-tools: ${tools}\n---\nHello.\n`);
  skill("Read, Grep");
  project.write("skills/s/sum.py", "print(1 + 1)\n");
  await project.call("skill record skills");
  skill("Read");
  await project.call("verify skills", 1);
  await project.call("verify skills --allow-narrowing");
  project.write("skills/s/sum.py", "print(1 + 2)\n");
  await project.call("verify skills --allow-narrowing");
  await project.call("verify skills --allow-narrowing --fail-on review", 1);
});

projectTest("evidence tests answers for the worst test run of a pack", async (project) => {
  await ship(project, "a b:failure");
  equal((await project.call("evidence tests run.tar.gz", 1)).record, "run.tar.gz/test-1");
  await project.test();
  await project.call("pack .waybill --output all.tar.gz");
  equal((await project.call("evidence tests all.tar.gz", 1)).record, "all.tar.gz/test-1");
  await project.call("pack --run build --output build.tar.gz");
  match(
    (await project.call("evidence tests build.tar.gz", 2)).tests_reasons[0],
    /holds no test results/,
  );
  project.write("cut.tar.gz", Deno.readFileSync(project.path("run.tar.gz")).subarray(0, 200));
  match((await project.call("evidence tests cut.tar.gz", 2)).observed.reasons[0], /cut\.tar\.gz/);
});

projectTest("a dangling link is named, and among records it is exit 2", async (project) => {
  project.write("log", "");
  await project.call("evidence begin --output evidence/run1 --scope s --command c");
  await project.call("evidence finish evidence/run1 --exit-code 0 --log log");
  project.link("evidence/compile_commands.json", "nowhere");
  project.link("archive", "/unmounted/evidence");
  deepEqual((await project.call("verify")).dangling.sort(), [
    "archive",
    "evidence/compile_commands.json",
  ]);
  for (const format of ["text", "markdown", "sarif", "html"]) {
    match(await project.show("verify", format), /lead nowhere.*archive/, format);
  }
  project.link("evidence/run2", "/unmounted/run2");
  match((await project.call("verify", 2)).reasons[0], /"evidence\/run2" lies among records/);
  match((await project.call("pack evidence --output p.tar.gz", 2)).error.message, /run2/);
});
