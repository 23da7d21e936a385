// `observe` logs each call once, however often it is run and wherever it is stopped.

import { HostError } from "../../lib/core/errors.ts";
import { deepEqual, equal, ok } from "../support/assert.ts";
import {
  claude,
  claudeHook,
  claudeRead,
  delegationTable,
  delegationTest,
  jsonLines,
  LOG,
  text,
} from "./support.ts";

delegationTest("a second import adds nothing, even after the input changed", async (d) => {
  d.dispatch(["a.md"]);
  const records = [
    ...claudeRead(1, 9),
    ...claude("Bash", { command: "cat a.md" }, text("a"), { id: "t2" }),
  ];
  equal((await d.observe(records)).added, 2);
  const log = d.read(LOG);
  d.write("a.md", "x");
  equal((await d.observe(records)).duplicates, 2);
  equal(d.read(LOG), log);
});

delegationTest("a worker that read nothing is told from a host that saw nothing", async (d) => {
  d.dispatch(["a.md"]);
  d.attest("a.md");
  const child = claude("Glob", {}, "", { agentId: "child" });
  const records = [...claudeRead(1, 100), ...child];
  deepEqual((await d.observe(records, { agent: "child" })).other_agents, ["s1"]);
  deepEqual(d.findings(), ["unverified-reading-claim a.md"]);
});

delegationTest("a transcript that has grown settles the calls that were open", async (d) => {
  d.dispatch(["a.md"]);
  for (let n = 0; n < 2; n++) await d.observe(jsonLines(claudeRead(1, 9)).slice(0, -20));
  deepEqual([d.credited(), d.events().length], ["?", 1]);
  await d.observe(claudeRead(1, 9));
  deepEqual([d.credited(), d.audit().telemetry_status], ["1-9", "available"]);
});

delegationTest("a read before an edit counts, and a live one after it does not", async (d) => {
  d.dispatch(["a.md"]);
  d.write("a.md", text("a", 1, 50));
  await d.observe(claudeRead(60, 70, { id: "t0" }));
  await d.hook("claude-code", claudeHook(1, 9));
  equal(d.credited(), "60-70?");
});

delegationTest("a read after the worker's own edit is not of the supplied version", async (d) => {
  d.dispatch(["a.md"]);
  d.write("a.md", text("a", 1, 101));
  const edit = claude("Edit", { file_path: "a.md" }, "Updated", { id: "t2" });
  await d.observe([...claudeRead(1, 9), ...edit, ...claudeRead(50, 60, { id: "t3" })]);
  equal(d.credited(), "1-9?");
});

delegationTest("an answer settles an open call, even where some of it stays opaque", async (d) => {
  d.dispatch(["a.md", "b.md", "c.md"]);
  const records = claude("Bash", { command: "cat a.md; ./show b.md" }, text("a") + btoa(text("b")));
  await d.observe(records.slice(0, 1));
  await d.observe(records);
  deepEqual(["a.md", "b.md", "c.md"].map((ref) => d.credited(ref)), ["1-100", "?", ""]);
});

delegationTest("large inputs are not read again for each call", async (d) => {
  for (const name of "ab") d.write(`${name}.md`, text(name, 1, 5) + "x".repeat(9e6));
  d.dispatch(["a.md", "b.md"]);
  const { open } = d.host, opened = [];
  d.host.open = (path) => (opened.push(path), open(path));
  const head = (name, id) =>
    claude("Bash", { command: `head -1 ${name}.md` }, text(name, 1, 1), { id });
  await d.observe([..."abababab"].flatMap((name, n) => head(name, `t${n}`)));
  ok(opened.filter((path) => path.endsWith(".md")).length <= 4);
  equal(d.credited(), "1-1");
});

/** Makes the `count`th write to the log fail half way, as on a full disk. */
function failAppend(d, count) {
  const { append } = d.host;
  d.host.append = (path) => {
    const writer = append(path);
    const write = (bytes) => {
      if (bytes.length === 0 || --count !== 0) return writer.write(bytes);
      writer.write(bytes.subarray(0, bytes.length / 2));
      throw new HostError("Full", { errno: "ENOSPC", reason: "full", remedy: "Free space" });
    };
    return { ...writer, write };
  };
}

delegationTable("an import that fails never reads as whole, and can be repeated", {
  "in its first batch": [1, "unknown"],
  "in a later one": [2, "partial"],
}, async (d, count, status) => {
  d.dispatch(["a.md"]);
  const records = Array.from({ length: 4000 }, (_, n) => claudeRead(1, 1, { id: `t${n}` })).flat();
  failAppend(d, count);
  equal((await d.observe(records).catch((error) => error)).code, "io");
  equal(d.audit().telemetry_status, status);
  await d.observe(records);
  deepEqual([d.audit().telemetry_status, d.audit().inputs[0].observed.events], ["available", 4000]);
});
