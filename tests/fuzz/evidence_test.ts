import { compileExcludes, trimExcludes } from "../../lib/core/excludes.ts";
import { compileGlob } from "../../lib/core/glob.ts";
import { sha256Hex } from "../../lib/core/digest.ts";
import { ctestCases } from "../../lib/evidence/results/ctest.ts";
import { junitCases } from "../../lib/evidence/results/junit.ts";
import { readXml } from "../../lib/evidence/results/xml.ts";
import { decodeXml } from "../../lib/evidence/results/xml_input.ts";
import { renderReport, verify } from "../../mod.ts";
import { equal, ok } from "../support/assert.ts";
import { Bench } from "../support/evidence.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { REPOSITORY } from "../support/scratch.ts";

const FROZEN = `${REPOSITORY}/fixtures/evidence`;

fuzzTest("globs and excludes", () => ({
  samples: ["src/**/*.[ch]pp", "!/build/", "\\#*#", "[!a-z]?/**"],
  run(_, text) {
    compileGlob(text)("src/a/b.hpp");
    compileExcludes(trimExcludes([text]))("src/a/b.hpp", "b.hpp", false);
  },
}));

fuzzTest("JUnit and CTest XML", () => ({
  samples: [
    `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE a [<!ENTITY e "x">]><testsuites><testsuite>
     <testcase name="a&amp;&#233;&e;"><failure><![CDATA[<x>]]></failure></testcase><!-- c --></testsuite></testsuites>`,
    `<Site><Testing><Test Status='notrun'><Name>t</Name><FullCommandLine>a b.xml</FullCommandLine></Test></Testing></Site>`,
    `<testsuites failures="2"><testsuite tests="2" skipped="1" errors="1"><error>e</error><testcase/>
     <testcase name="t" status="notrun"><skipped message="m"/><system-out>o</system-out></testcase></testsuite></testsuites>`,
  ],
  run: (
    input,
    text,
  ) => [...(text.includes("Site") ? ctestCases : junitCases)(readXml(decodeXml([input], true)))],
}));

fuzzTest("what colcon leaves in a workspace", () => {
  const files = [
    ...["src/arm/package.xml", "build/a/CMakeCache.txt", "build/a/colcon_build.rc"],
    ...["build/a/install_manifest.txt", "install/a/a.egg-link"],
  ];
  return {
    samples: [
      "<package><!-- c --><name>a</name></package>",
      "CMAKE_HOME_DIRECTORY:INTERNAL=/ws/src/arm\n",
      "/ws/install/a/share/a/x\n../..\n",
      "test failures\n",
    ],
    async run(input) {
      using bench = new Bench();
      for (const file of files) bench.write(`ws/${file}`, input);
      equal((await bench.cycle("built", { produced: ["install"] })).record_status, "consistent");
      const options = { follows: bench.path("built"), testResults: ["build"] };
      const report = await bench.cycle("rec", options, { "build/a/colcon_test.rc": input });
      equal(report.record_status, "consistent");
    },
  };
}, 100);

for (
  const [version, file] of [
    [1, "manifest.json"],
    [2, "manifest.json"],
    [2, "snapshot-after.jsonl"],
    [3, "manifest.json"],
  ]
) {
  fuzzTest(`${file} of a version ${version} record, through every renderer`, async (scratch) => {
    await scratch.exec(["cp", "-R", `${FROZEN}/format-${version}`, "rec"], { exit: 0 });
    const manifest = scratch.load("rec/manifest.json");
    return {
      samples: [scratch.read(`rec/${file}`)],
      async run(input) {
        // With its digest put right, a mutated snapshot reaches the decoder.
        manifest.after.sha256 = sha256Hex(REAL_HOST, input);
        scratch.write("rec/manifest.json", JSON.stringify(manifest));
        scratch.write(`rec/${file}`, input);
        const report = await verify({
          paths: [scratch.path("rec")],
          workspace: `${REPOSITORY}/fixtures/workspace`,
        });
        equal(report.items.length, 1);
        for (const format of ["text", "markdown", "sarif", "html"]) {
          ok(await renderReport({ report, format }));
        }
      },
    };
  }, 5);
}
