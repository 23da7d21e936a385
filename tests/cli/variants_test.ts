// Files as people save them read like the clean ones, or get a message that names the cause.

import { Buffer } from "node:buffer";
import { deepEqual, equal, match } from "../support/assert.ts";
import { handoverTest } from "../support/handover.ts";
import { sshKey } from "../support/packs.ts";

const VARIANTS = {
  "a BOM": (text) => `\ufeff${text}`,
  "CRLF": (text) => text.replaceAll("\n", "\r\n"),
  "CR": (text) => text.replaceAll("\n", "\r"),
  "no final newline": (text) => text.trimEnd(),
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n")}`,
  "indented lines": (text) => text.replace(/^(?!<\?)/gm, " \t").replaceAll("\n", "  \n"),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

handoverTest(
  "variants of a JUnit file count alike, in a folder with spaces and accents",
  async (project) => {
    const clean =
      '<?xml version="1.0"?>\n<testsuite>\n<testcase name="é"/>\n<testcase><error/></testcase>\n</testsuite>\n';
    await project.begin([], { record: "mes résultats" });
    for (const [name, save] of Object.entries(VARIANTS)) {
      project.write(
        `bâti 1/${name}/r.xml`,
        save(clean),
      );
    }
    project.write("bâti 1/capitals/R.XML", clean);
    project.write("bâti 1/undeclared Latin-1/r.xml", Buffer.from(clean, "latin1"));
    const { tests } =
      (await project.finish(["--test-results", "bâti 1"], { record: "mes résultats" })).observed;
    for (const name of [...Object.keys(VARIANTS), "capitals"]) {
      deepEqual(tests.packages[name], { total: 2, failed: 1, skipped: 0 }, name);
    }
    deepEqual(tests.unreadable_reasons, ["its bytes do not fit its encoding"]);
  },
);

handoverTest(
  "variants of allowed_signers and of a signature name the same signer",
  async (project) => {
    await project.setUp("pack @/rec --output @/p.tar.gz");
    const key = sshKey(), signature = key.sign(project.bytes("p.tar.gz"));
    const clean = `# Our keys\nrenée@example.com NAMESPACES="waybill"\t ${key.line} laptop\n`;
    project.write("reçu 1/p.tar.gz", project.bytes("p.tar.gz"));
    const verify = (exit) =>
      project.json(["verify", "reçu 1/p.tar.gz", "--allowed-signers", "reçu 1/keys"], { exit });
    for (const [name, save] of Object.entries(VARIANTS)) {
      project.write("reçu 1/keys", save(clean));
      project.write("reçu 1/p.tar.gz.sig", save(signature));
      equal((await verify(0)).packs[0].signer.principals, "renée@example.com", name);
    }
    project.write("reçu 1/keys", Buffer.from(clean, "latin1"));
    match((await verify(2)).reasons[0], /line 2: its encoding is not valid UTF-8/);
  },
);
