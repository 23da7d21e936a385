import { Buffer } from "node:buffer";
import { readTar } from "../../lib/core/archive/read_tar.ts";
import { badPack, decodeIndex } from "../../lib/verify/pack/index.ts";
import { objection, parseAllowedSigners } from "../../lib/verify/signature/allowed_signers.ts";
import { parseSignature } from "../../lib/verify/signature/sshsig.ts";
import { deepEqual, equal } from "../support/assert.ts";
import { fuzzTest } from "../support/fuzz.ts";
import { armour, membersOf, packOf, sshKey, tarOf } from "../support/packs.ts";
import { Random } from "../support/random.ts";
import { REPOSITORY } from "../support/scratch.ts";

fuzzTest("tar", () => ({
  samples: [["a", "é".repeat(90)], ["b/c"]].map((names) =>
    tarOf(names.map((name) => ({ name, content: Buffer.from(name) })))
  ),
  async run(input) {
    for await (const { content, size } of readTar(ReadableStream.from([input]), badPack)) {
      equal(Buffer.concat(await Array.fromAsync(content)).length, size);
    }
  },
}));

fuzzTest("a pack's index", async () => ({
  samples: [
    (await membersOf(Deno.readFileSync(`${REPOSITORY}/fixtures/pack/format-1.tar.gz`)))[0].content,
  ],
  run: (_, text) => decodeIndex(text, "index"),
}));

fuzzTest("SSH signatures", () => ({
  samples: [sshKey().signBlob("message")],
  async run(input) {
    const signature = parseSignature(armour(input), "sig");
    equal(await signature.verifies(Buffer.from("another message")), false);
  },
}));

fuzzTest("allowed_signers", () => ({
  samples: [
    `# keys\n"a b",c namespaces="x,!y*",valid-after="202001011200Z" ${sshKey().line} note\n`,
  ],
  run: (_, text) =>
    parseAllowedSigners(text, "signers").map((signer) => objection(signer, "waybill", 0)),
}));

Deno.test("property: any names and sizes survive a trip through tar", async () => {
  const random = new Random(9);
  for (let round = 0; round < 200; round++) {
    // Names of about 90 and 990 bytes are where a pax record's length gains a digit.
    const members = random.list(3, () => ({
      name: "n".repeat(random.pick([1, 80, 95, 980])) +
        random.text(["é", " ", "\n", "=", "a/"], 12),
      content: Buffer.from(random.bytes(random.pick([0, 1, 511, 512, 513]))),
    }));
    deepEqual(await membersOf(packOf(members)), members);
  }
});
