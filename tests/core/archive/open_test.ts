// tests/integration reads what the real programs write. These are the archives that they would not.

import { Buffer } from "node:buffer";
import { openArchive } from "../../../lib/core/archive/open.ts";
import { readText } from "../../../lib/core/read.ts";
import { deepEqual, equal, rejects } from "../../support/assert.ts";
import { REAL_HOST } from "../../support/in_process.ts";
import { packOf } from "../../support/packs.ts";
import { scratchTest } from "../../support/scratch.ts";
import { eachRow } from "../../support/table.ts";
import { zipOf } from "../../support/zip.ts";

const file = (name, patch?) => ({ name, content: Buffer.from("text"), patch });
const tarLink = (name, type, target) => ({
  name,
  content: Buffer.alloc(0),
  patch: (header) => header.write(type + target, 156),
});

async function read(scratch, bytes, member = "a") {
  const path = scratch.write("archive", bytes);
  return readText(await openArchive(REAL_HOST, path), `${path}/${member}`, 99);
}

scratchTest(
  "a name that is not plainly one place inside the archive is refused",
  (scratch) =>
    eachRow([
      [["../a"], /leaves the archive/],
      [["a/../../b"], /leaves the archive/],
      [["/a"], /leaves the archive/],
      [["."], /has no name/],
      [["a", "./a"], /is there twice/],
      [["a/b", "a"], /is there twice/],
      [["a", "a/b"], /lies below a file/],
      [["a/".repeat(3000) + "b"], /too long a name/],
      [
        Array.from({ length: 60 }, (_, n) => `${n}/${"a/".repeat(2000)}b`),
        /past the limit of 100,000/,
      ],
    ], async ([names, message]) => {
      for (const write of [packOf, zipOf]) {
        await rejects(read(scratch, write(names.map((name) => file(name)))), { message });
      }
      deepEqual(scratch.list(), ["archive"]);
    }),
);

scratchTest("no link gives a file from outside the archive", async (scratch) => {
  const secret = scratch.write("secret", "secret");
  await eachRow([
    [[tarLink("a", "2", secret)], /leads out of it/],
    [[tarLink("a", "2", "../secret")], /leads out of it/],
    [[tarLink("a", "1", secret)], /repeats no earlier member/],
    [[tarLink("a", "2", "."), file("a/b")], /lies below a file or a link/],
  ], ([members, message]) => rejects(read(scratch, packOf(members)), { message }));
});

scratchTest("a member is held to its stated size, its CRC and its header", (scratch) =>
  eachRow([
    [
      packOf([file("a", (header) => header.write("77777777777", 124))]),
      /past the limit of 256 MiB/,
    ],
    [packOf([file("a")]).subarray(0, -9), /cut/],
    [
      zipOf([file("a", (listed) => listed.writeUInt32LE(2 ** 31, 24))]),
      /past the limit of 256 MiB/,
    ],
    [
      zipOf([{
        ...file("a", (listed) => listed.writeUInt32LE(4, 24)),
        content: Buffer.alloc(1e7),
      }]),
      /corrupt/,
    ],
    [zipOf([file("a", (listed) => listed[16]++)]), /corrupt/],
    [zipOf([file("b", (listed) => listed.write("a", 46))]), /differs from the directory/],
    [zipOf([file("a")]).subarray(0, -9), /cut short/],
    [zipOf([file("..\\a")]), /leaves the archive/],
  ], ([bytes, message]) => rejects(read(scratch, bytes), { message })));

scratchTest("a zip from Windows may separate folders by backslashes", async (scratch) => {
  equal(await read(scratch, zipOf([file("a\\b")]), "a/b"), "text");
});
