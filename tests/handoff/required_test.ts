// Required reading, and the delegations that a hook makes.

import { dispatchAutomatic, storeLastMessage } from "../../lib/handoff/automatic.ts";
import { deepEqual, equal, match, throws } from "../support/assert.ts";
import { claudeRead, codexShell, delegationTable, delegationTest, DIR, text } from "./support.ts";

const unread = (d) =>
  d.audit().findings.flatMap(({ code, missing }) => code === "required-unread" ? missing : []);

delegationTable("--must-read takes", {
  "a whole file": [["a.md"], { "a.md": [[1, 100]] }],
  "a range": [["a.md:40-60"], { "a.md": [[40, 60]] }],
  "one line, an open range and a list": [["./a.md:3", "a.md:L7–L9, 95-"], {
    "a.md": [[3, 3], [7, 9], [95, 100]],
  }],
  "a range past the end": [["a.md:90-220"], { "a.md": [[90, 100]] }],
  "a file whose name looks like a range": [["docs/x:1"], { "docs/x:1": [[1, 2]] }],
  "a folder": [["docs"], { "docs/empty": [], "docs/x:1": [[1, 2]] }],
  "an input, by its path or its ref": [["b.md:1", "log:3"], { log: [[1, 1], [3, 3]] }],
}, (d, mustRead, expected) => {
  d.write("docs/x:1", "one\ntwo");
  d.write("docs/empty", "");
  const { supplied_inputs: inputs, waybill } = d.dispatch(["log=b.md"], { mustRead });
  const required = inputs.filter((input) => input.required);
  deepEqual(Object.fromEntries(required.map((input) => [input.ref, input.required])), expected);
  equal(waybill.format, 2);
});

delegationTable("--must-read refuses", {
  "a missing file": ["e.md:1-2", /does not exist/],
  "lines past the end": ["a.md:101-200", /has 100 lines/],
  "a backward range": ["a.md:9-1", /no lines from 9 to 1/],
  "line 0": ["a.md:0", /no lines from 0/],
  "lines of a folder": [".:1-2", /of a folder/],
}, (d, word, message) => {
  throws(() => d.dispatch([], { mustRead: [word] }), { message });
});

delegationTest("required lines need no claim, and no claim meets them", async (d) => {
  d.dispatch([], { mustRead: ["a.md:20-80"] });
  d.respond({});
  match(d.audit().reasons.join(), /Required reading cannot be checked/);
  await d.observe(claudeRead(30, 39));
  deepEqual([d.findings(), unread(d)], [["required-unread a.md"], [[20, 29], [40, 80]]]);
  d.attest("a.md", "not_read", { reason: "x" });
  equal(d.audit().status, "gaps");
  d.respond({});
  await d.observe(claudeRead(20, 80, { id: "t2" }));
  deepEqual([d.audit().status, d.findings()], ["clean", []]);
});

delegationTest("no response is needed while every input is required", async (d) => {
  d.dispatch([], { mustRead: ["a.md:1-20"] });
  equal(d.audit().status, "incomplete");
  await d.observe(claudeRead(1, 10));
  equal(d.audit().status, "gaps");
  await d.observe(claudeRead(11, 20, { id: "t2" }));
  equal(d.audit().status, "clean");
  d.dispatch(["b.md"]);
  match(d.audit().reasons.join(), /no response yet/);
});

function delegate(d, more) {
  const options = { dir: DIR, root: ".", task: "t", prompt: "Go.", input: [], mustRead: [] };
  return dispatchAutomatic(d.host, { ...options, ...more });
}

delegationTable("in an automatic delegation, a last message is stored as written", {
  "prose that cites a file": ["\ufeffSee `c.md`.\r\n", []],
  "nothing": ["", []],
  "a zero byte": ["\0", []],
  "a broken block": ['```json\n{"review_scope": {\n```', []],
  "an invalid claim": ['```json\n{"review_scope": {"a.md": 1}}\n```', []],
  "a claim about another file": ['```json\n{"review_scope": {"c.md": {"mode": "full"}}}\n```', []],
  "a false claim": ['```json\n{"review_scope": {"a.md": {"mode": "full"}}}\n```', [
    "overstated-scope a.md",
  ]],
}, async (d, message, findings) => {
  delegate(d, { input: ["a.md", "b.md", "gone.md"] });
  await d.observe(codexShell("head -1 a.md; cat d.md", text("a", 1, 1) + text("d")));
  storeLastMessage(d.host, DIR, message);
  storeLastMessage(d.host, DIR, "Again.");
  deepEqual(Deno.readFileSync(d.path(`${DIR}/001-response.md`)), new TextEncoder().encode(message));
  equal(d.read(`${DIR}/002-response.md`), "Again.");
  deepEqual([d.audit().reasons, d.findings()], [undefined, findings]);
});

delegationTest("a hidden prompt and a requirement that names no file are said", (d) => {
  match(delegate(d, { prompt: undefined, mustRead: ["e.md"] }).instructions, /hides/);
  storeLastMessage(d.host, DIR, "Done.");
  const { status, prompt_hidden, reasons } = d.audit();
  deepEqual([status, prompt_hidden], ["incomplete", true]);
  match(reasons.join(), /"e.md" does not exist/);
});

delegationTest("a required file may be edited before the transcript is imported", async (d) => {
  delegate(d, { mustRead: ["a.md"] });
  d.write("a.md", `New\n${text("a")}`);
  const before = codexShell("head -n 39 a.md", text("a", 1, 39));
  await d.observe(before);
  deepEqual(unread(d), [[40, 100]]);
  await d.observe([...before, ...codexShell("tail -n +40 a.md", text("a", 39), 0, "c2")]);
  deepEqual(unread(d), []);
});
