// Every way of hashing gives the digests of the standard, and the same snapshot.

import { deepEqual, equal, match } from "../support/assert.ts";
import { reasons, workspaceTest } from "../support/evidence.ts";
import { Random } from "../support/random.ts";

/** From NIST's examples for FIPS 180-4. */
const VECTORS = [
  ["", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"],
  ["abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"],
  [
    "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq",
    "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
  ],
  ["a".repeat(1_000_000), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"],
];

/** Around SHA-256's padding and block, and around the buffers that files are read with. */
const SIZES = [56, 64, 120, 128, 2 ** 16, 2 ** 18, 2 ** 19].flatMap((n) => [n - 1, n, n + 1]);

workspaceTest("digests are right on each thread count and each library", async (ws) => {
  ws.remove("ws/src");
  const noise = new Random(6).bytes(2 ** 19 + 1), expected = {};
  const samples = [...VECTORS];
  for (const size of SIZES) {
    const bytes = noise.slice(0, size);
    samples.push([bytes, new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex()]);
  }
  // Workers start from the front of the queue, and this thread from its end. Both meet samples.
  for (const folder of ["a", "z"]) {
    samples.forEach(([content, digest], index) => {
      ws.write(`ws/src/${folder}/${index}`, content);
      expected[`src/${folder}/${index}`] = digest;
    });
  }
  // Enough files to be worth workers.
  for (let n = 0; n < 13_000; n++) Deno.linkSync(ws.path("ws/src/a/1"), ws.path(`ws/src/m${n}`));

  let first;
  for (const [threads, libcrypto] of [["1", "on"], ["3", "on"], ["1", "off"], ["3", "off"]]) {
    const record = `rec-${threads}-${libcrypto}`;
    await ws.begin([], { record, env: { WAYBILL_THREADS: threads, WAYBILL_LIBCRYPTO: libcrypto } });
    const { files } = ws.load(`${record}/manifest.json`).before;
    for (const [path, digest] of Object.entries(expected)) equal(files[path].sha256, digest, path);
    deepEqual(files, first ??= files);
  }
  equal(first["src/m12999"].sha256, VECTORS[1][1]);
});

workspaceTest("a thread count that is no number is refused", async (ws) => {
  match(
    reasons(await ws.begin([], { exit: 2, env: { WAYBILL_THREADS: "many" } })),
    /WAYBILL_THREADS/,
  );
});
