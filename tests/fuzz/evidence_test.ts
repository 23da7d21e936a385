import { compileExcludes } from "../../lib/core/excludes.ts";
import { compileGlob } from "../../lib/core/glob.ts";
import { sha256Hex } from "../../lib/core/digest.ts";
import { ctestCases } from "../../lib/evidence/results/ctest.ts";
import { junitCases } from "../../lib/evidence/results/junit.ts";
import { readXml } from "../../lib/evidence/results/xml.ts";
import { decodeXml } from "../../lib/evidence/results/xml_input.ts";
import { renderReport, verify } from "../../mod.ts";
import { equal, ok } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { REAL_HOST } from "../support/in_process.ts";
import { REPOSITORY } from "../support/scratch.ts";

const FROZEN = `${REPOSITORY}/fixtures/evidence`;

fuzzTest("globs and excludes", () => ({
  samples: ["src/**/*.[ch]pp", "!/build/", "\\#*#", "[!a-z]?/**"],
  run(_, text) {
    compileGlob(text)("src/a/b.hpp");
    compileExcludes([text])("src/a/b.hpp", "b.hpp", false);
  },
}));

fuzzTest("JUnit and CTest XML", () => ({
  samples: [
    `<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE a [<!ENTITY e "x">]><testsuites><testsuite>
     <testcase name="a&amp;&#233;&e;"><failure><![CDATA[<x>]]></failure></testcase><!-- c --></testsuite></testsuites>`,
    `<Site><Testing><Test Status='notrun'><Name>t</Name><FullCommandLine>a b.xml</FullCommandLine></Test></Testing></Site>`,
  ],
  run: (
    input,
    text,
  ) => [...(text.includes("Site") ? ctestCases : junitCases)(readXml(decodeXml([input], true)))],
}));

for (
  const [version, file] of [[1, "manifest.json"], [2, "manifest.json"], [2, "snapshot-after.jsonl"]]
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
