// `dispatch` writes the numbered records of what was supplied.

import { deepEqual, equal, ok, rejects, throws } from "../support/assert.ts";
import {
  claudeHook,
  claudeRead,
  delegationTable,
  delegationTest,
  DIR,
  jsonLines,
  LOG,
} from "./support.ts";

delegationTest("dispatch records each file of a folder, and takes names from the layout", (d) => {
  d.write("dócs/b c.md", "one\r\ntwo");
  d.write("dócs/sub/x=y", "");
  d.write("dócs/.git/HEAD", "x");
  d.link("dócs/loop", ".");
  const record = d.dispatch(["all=dócs", "dócs/sub/x=y"]);
  deepEqual(record.supplied_inputs.map(({ ref, path, size, lines }) => [ref, path, size, lines]), [
    ["all/b c.md", "dócs/b c.md", 8, 2],
    ["all/sub/x=y", "dócs/sub/x=y", 0, 0],
    ["dócs/sub/x=y", "dócs/sub/x=y", 0, 0],
  ]);
  deepEqual([record.parent_node, record.target_delegate, record.waybill.root], [
    "lead",
    "auditor",
    "../../../..",
  ]);
  deepEqual(d.load(`${DIR}/handoffs/001.json`), record);
  equal(Deno.statSync(d.path(`${DIR}/handoffs/001.json`)).mode & 0o222, 0);
});

delegationTest("a deep folder is dispatched without resolving each path from the top", (d) => {
  for (let depth = 1; depth <= 50; depth++) d.write(`${"x/".repeat(depth)}f`, "");
  const { realPath } = d.host, resolved = [];
  d.host.realPath = (path) => (resolved.push(path), realPath(path));
  equal(d.dispatch(["x"]).supplied_inputs.length, 50);
  ok(resolved.length < 5, resolved.join());
});

delegationTest("the stored formats have the documented keys", async (d) => {
  const keys = (object) => Object.keys(object).join(" ");
  const record = d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 9));
  deepEqual([record, record.supplied_inputs[0], record.waybill, d.events()[0]].map(keys), [
    "handoff_id sequence parent_node target_delegate dispatched_at task_identity instructions " +
    "supplied_inputs permitted_followup waybill",
    "ref path version size lines",
    "format root folder allow previous_digest already_claimed already_read log_lines log_until " +
    "responses",
    "event timestamp tool access path start_line end_line version provisional host session agent " +
    "call_id waybill",
  ]);
});

delegationTable("dispatch and observe refuse what a newer waybill stored", {
  "a record": [`${DIR}/handoffs/001.json`, { waybill: { format: 3 } }, /handoff record version 3/],
  "a log": [LOG, { event: "tool_call", waybill: 3 }, /access log version 3/],
}, async (d, file, content, message) => {
  d.write(file, jsonLines([content]));
  throws(() => d.dispatch(["a.md"]), { code: "format-too-new", message });
  await rejects(() => d.observe(claudeRead(1, 9)), { code: "format-too-new", message });
});

delegationTable("dispatch refuses, and leaves nothing", {
  "a missing input": [["e.md"], {}, "not-found"],
  "one ref for two files": [["x=a.md", "x=b.md"], {}, "usage"],
  "no instructions": [[], { instructions: undefined }, "usage"],
  "two kinds of instructions": [[], { instructionsFile: "a.md" }, "usage"],
  "a missing root": [[], { root: "nowhere" }, "not-found"],
}, (d, inputs, options, code) => {
  throws(() => d.dispatch(inputs, options), { code });
  ok(!d.list().includes("workspace"));
});

delegationTest("a follow-up is refused under another root, or after a final record", (d) => {
  d.dispatch(["a.md"]);
  throws(() => d.dispatch([], { root: "workspace" }), { code: "conflict" });
  d.dispatch([], { final: true });
  throws(() => d.dispatch([]), { code: "conflict" });
});
