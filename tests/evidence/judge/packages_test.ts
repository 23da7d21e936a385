// Answers by package.

import { deepEqual, equal, match } from "../../support/assert.ts";
import { benchTest, OK, SKIPPED, suite } from "../../support/evidence.ts";

const RESULTS = { testResults: ["build"] };
const counts = ({ observed }) => observed.packages.map(({ name, changes }) => `${name} ${changes}`);

benchTest("a change belongs to the nearest package.xml, by the name in it", async (bench) => {
  bench.write(
    "ws/src/arm/package.xml",
    "<package><!-- <name>old</name> --><name>\n driver </name></package>",
  );
  bench.write("ws/src/broken/package.xml", "<package");
  bench.addPackage("src/arm/test/sample");
  bench.addPackage("src/gone", "removed");
  await bench.cycle("rec", { portable: true });
  bench.write("ws/src/arm/test/sample/x", "");
  bench.write("ws/src/README", "");
  bench.remove("ws/src/gone");
  bench.addPackage("src/new", "added");

  const report = await bench.judge();
  deepEqual(counts(report), ["added 1", "broken 0", "driver 0", "removed 1", "sample 1"]);
  deepEqual(report.observed.details.map((change) => change.package), [
    undefined,
    "sample",
    "removed",
    "added",
  ]);
  equal(report.observed.packages[2].note, "own files unchanged; dependencies not judged");
});

benchTest("a package whose files were not judged is not called unchanged", async (bench) => {
  bench.addPackage("src/arm");
  bench.addPackage("src/nav");
  await bench.cycle("rec");
  deepEqual(counts(await bench.judge("rec", { only: ["environment"] })), ["arm null", "nav null"]);
  const map = [`src/nav=${bench.path("ws/src/nav")}`];
  deepEqual(counts(await bench.judge("rec", { map })), ["arm null", "nav 0"]);
});

benchTest("a record that stores no packages gets them from the workspace", async (bench) => {
  bench.addPackage("src/arm", "driver");
  await bench.cycle("rec");
  bench.editManifest((manifest) => delete manifest.waybill);
  deepEqual(counts(await bench.judge()), ["driver 0"]);
});

benchTest(
  "all packages must have run a test, except those that colcon passes over",
  async (bench) => {
    await bench.cycle("none", RESULTS, { "build/arm/r.xml": suite(OK) });
    match((await bench.judge("none", { allPackages: true })).tests_reasons[0], /no package\.xml/);

    for (const folder of ["arm", "nav", "base", "arm/test/sample", "off/x", ".old/y"]) {
      bench
        .addPackage(`src/${folder}`);
    }
    bench.write("ws/src/off/COLCON_IGNORE", "");
    await bench.cycle("some", RESULTS, {
      "build/arm/r.xml": suite(OK, OK),
      "build/nav/r.xml": suite(SKIPPED),
    });
    deepEqual((await bench.judge("some", { allPackages: true })).tests_reasons, [
      'No test ran in 2 watched packages: "base", "nav".',
    ]);

    const all = ["arm", "nav", "base"].map((name) => [`build/${name}/r.xml`, suite(OK)]);
    await bench.cycle("all", RESULTS, Object.fromEntries(all));
    equal((await bench.judge("all", { allPackages: true })).tests_status, "no-failures");
  },
);
