import { applies, isOpen, peekRecord } from "../../lib/evidence/applies.ts";
import { createScanner } from "../../lib/evidence/snapshot/scan.ts";
import { deepEqual, equal, rejects } from "../support/assert.ts";
import { benchTable, benchTest } from "../support/evidence.ts";
import { Random } from "../support/random.ts";

benchTable("property: a record applies exactly when inspect lists no difference", [
  {},
  { links: "record" },
  { preset: "ros", produced: ["install"] },
], async (bench, options) => {
  const random = new Random(16);
  const toggles = [
    (on) => bench.write("ws/src/arm/node.py", String(on)),
    (on) => bench.write("ws/install/node", String(on)),
    (on) => Deno.chmodSync(bench.path("ws/src/arm/limits.yaml"), on ? 0o600 : 0o644),
    (on) => Deno.chmodSync(bench.path("ws/src/arm/node.py"), on ? 0o755 : 0o644),
    (on) => on ? Deno.mkdirSync(bench.path("ws/src/empty")) : bench.remove("ws/src/empty"),
    (on) => bench.variables.ROS_DOMAIN_ID = on ? "1" : undefined,
  ];
  const state = toggles.map(() => true);
  for (const toggle of toggles) toggle(true);
  const flip = (at) => toggles[at](state[at] = !state[at]);

  const answers = new Set();
  for (let round = 0; round < 18; round++) {
    const name = `rec${round}`, at = round % toggles.length;
    await bench.open(name, options);
    if (random.below(4) === 0) flip(at);
    await bench.close(name);
    if (random.below(4) > 0) flip(at);
    const where = { only: random.pick([undefined, ["files"]]) };
    const record = peekRecord(bench.host, bench.path(name));
    const answer = await applies(bench.host, record, where, createScanner(bench.host));
    equal(answer, (await bench.judge(name, where)).record_status === "consistent", name);
    answers.add(answer);
  }
  equal(answers.size, 2);
});

benchTest(
  "many records of a run cost one scan, and no file of theirs but the manifest",
  async (bench) => {
    const names = ["a", "b", "c"];
    for (const name of names) {
      bench.write("ws/src/arm/node.py", name);
      await bench.open(name, {}, "run");
      await bench.close(name);
      bench.remove(`${name}/snapshot-after.jsonl`);
    }
    bench.write("ws/src/arm/node.py", "b");
    let scans = 0;
    const scanner = createScanner({
      ...bench.host,
      hashQueue: () => (scans++, bench.host.hashQueue()),
    });
    const found = [];
    for (const name of names) {
      found.push(
        await applies(bench.host, peekRecord(bench.host, bench.path(name)), {}, scanner),
      );
    }
    deepEqual([found, scans], [[false, true, false], 1]);
  },
);

benchTest(
  "an open record does not apply, and a tree that cannot be scanned gives no answer",
  async (bench) => {
    await bench.open();
    const ask = () =>
      applies(bench.host, peekRecord(bench.host, bench.path("rec")), {}, createScanner(bench.host));
    deepEqual([isOpen(bench.host, bench.path("rec")), await ask()], [true, false]);
    await bench.close();
    deepEqual([isOpen(bench.host, bench.path("rec")), await ask()], [false, true]);
    bench.link("ws/src/dangling", "nowhere");
    await rejects(ask, /Cannot scan/);
  },
);
