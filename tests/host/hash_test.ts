import { sha256Hex } from "../../lib/core/digest.ts";
import { hashFile } from "../../lib/host/hash_file.ts";
import { SharedHashQueue } from "../../lib/host/hash_queue.ts";
import { createHost } from "../../lib/host/host.ts";
import { loadRuntime } from "../../lib/host/runtime.ts";
import { deepEqual, equal, match, ok, throws } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";

const host = await createHost(), runtime = await loadRuntime();
const BATCH_MODULE = new URL("../../lib/host/hash_batch.ts", import.meta.url).href;

scratchTest("a file that changes while it is hashed is hashed again, then refused", (scratch) => {
  const path = scratch.write("log", "a");
  let appends = 1;
  const grow = () => appends-- > 0 && Deno.writeTextFileSync(path, "b", { append: true });
  equal(hashFile(path, runtime, grow).sha256, sha256Hex(host, "ab"));
  appends = 2;
  throws(() => hashFile(path, runtime, grow), /kept changing/);
});

/** What each worker does with the files that it takes. It leaves a mark to show that it ran. */
const WORKERS = {
  "dies holding files": "batch.claims().take(20).toArray(); mark(); throw new Error('dead');",
  "fails every file":
    "for (const [slot] of batch.claims()) batch.fail(slot); mark(); postMessage(null);",
  "abandons its files": "batch.claims().toArray(); mark(); postMessage(null);",
  "cannot start": undefined,
};

for (const [name, behaviour] of Object.entries(WORKERS)) {
  scratchTest(`a worker that ${name} costs no result`, async (scratch) => {
    if (behaviour) {
      scratch.write(
        "worker.js",
        `import { Batch } from ${JSON.stringify(BATCH_MODULE)};
         const mark = () => Deno.writeTextFileSync(${JSON.stringify(scratch.path("mark"))}, "");
         onmessage = ({ data }) => { const batch = Batch.fromMessage(data); ${behaviour} };`,
      );
    }
    const paths = ["a", "b", "c"].map((content) => scratch.write(content, content));
    const twoThreads = { ...runtime, ...host, env: () => "2" };
    using queue = new SharedHashQueue(twoThreads, new URL(`file://${scratch.path("worker.js")}`));
    const missing = queue.add(scratch.path("missing"));
    const tickets = Array.from({ length: 7000 }, (_, n) => queue.add(paths[n % 3]));
    for (let waited = 0; behaviour && !host.lstat(scratch.path("mark")); waited++) {
      ok(waited < 3000, "the worker never ran");
      await new Promise((resume) => setTimeout(resume, 10));
    }
    await queue.drain();

    deepEqual([...queue.failures.keys()], [missing]);
    match(queue.failures.get(missing).message, /no such file/);
    const digests = ["a", "b", "c"].map((content) => sha256Hex(host, content));
    ok(tickets.every((ticket, n) => queue.result(ticket).sha256 === digests[n % 3]));
  });
}
