// A result is recorded before it is sent, so the last one of a run may have reached no model.

import { equal } from "../support/assert.ts";
import {
  claude,
  claudeHook,
  claudeRead,
  codexShell,
  delegationTable,
  delegationTest,
  gemini,
  jsonLines,
  text,
} from "./support.ts";

const CUT_OFF = { type: "attachment", attachment: { type: "max_turns_reached" } };
const ANSWER = { type: "assistant", message: { content: "Done." } };
const REFUSAL = { ...ANSWER, isApiErrorMessage: true }, REQUEST = { type: "api-request" };
/** As current versions of Claude Code record it, with the request that the call answered. */
const read = claudeRead(1, 100, { requestRef: "r1" });

const event = (type, more) => ({ type: "event_msg", payload: { type, ...more } });
const cat = codexShell("cat a.md", text("a"));
/** As current versions of Codex record it, with how much of the history the model had seen. */
const sampled = (records, through) =>
  records.map((record) => ({ ...record, metadata: { sampled_through_sequence: through } }));

const readFile = (status) => gemini("read_file", { file_path: "a.md" }, text("a"), { status });
const SCHEDULED = [readFile("scheduled"), readFile("success"), { id: "m2", type: "user" }];

delegationTable("a last result counts only if it was sent", {
  "Claude Code, at the limit of turns": [[...claudeRead(1, 100), CUT_OFF], ""],
  "unless the session is resumed": [[...claudeRead(1, 100), CUT_OFF, ANSWER], "1-100"],
  "in a stream, beside a structured answer": [
    [...claudeRead(1, 100), { type: "result", structured_output: {} }],
    "",
  ],
  "where no request follows": [read, ""],
  "where only the same response goes on": [[...read, { ...ANSWER, requestRef: "r1" }], ""],
  "nor any of a hundred at once": [
    Array.from(
      { length: 100 },
      (_, n) => claudeRead(n + 1, n + 1, { id: `t${n}`, requestRef: "r1" }),
    ).flat(),
    "",
  ],
  "where the request is refused": [[...read, REQUEST, REFUSAL], ""],
  "where the request is on its way": [[...read, REQUEST], "1-100"],
  "where it is answered": [[...read, { ...ANSWER, requestRef: "r2" }], "1-100"],
  "where the run is killed during a command, which leaves no doubt": [
    claude("Bash", { command: "./hang" }, "", { requestRef: "r1" }).slice(0, 1),
    "",
  ],
  "Codex, in an aborted turn": [[...cat, event("turn_aborted")], ""],
  "in a finished one": [[...cat, event("task_complete", { last_agent_message: "Done." })], "1-100"],
  "killed beside another call": [sampled([...cat, codexShell("./hang", "", 0, "c2")[0]], 3), ""],
  "killed a response later": [
    [...sampled(cat, 3), ...sampled([codexShell("./hang", "", 0, "c2")[0]], 5)],
    "1-100",
  ],
  "Gemini CLI, where the request is refused": [SCHEDULED, ""],
  "killed during the call": [SCHEDULED.slice(0, 1), ""],
  "answered": [[...SCHEDULED, { id: "m3", type: "gemini" }], "1-100"],
}, async (d, records, expected) => {
  d.dispatch(["a.md"]);
  await d.observe(records);
  equal(d.credited(), expected);
});

delegationTest("a transcript that has grown since confirms its last result", async (d) => {
  d.dispatch(["a.md"]);
  await d.observe(read);
  await d.observe([...read, { ...ANSWER, requestRef: "r2" }]);
  equal(d.credited(), "1-100");
});

delegationTest("a subagent that has no stop is settled at its parent's", async (d) => {
  d.dispatch(["a.md"]);
  await d.hook("claude-code", claudeHook(1, 100, { agent_id: "kid" }));
  const own = claudeRead(1, 100, { agentId: "kid", requestRef: "r1" });
  d.write("s1/subagents/agent-kid.jsonl", jsonLines(own));
  const transcript_path = d.write("s1.jsonl", jsonLines([{ ...ANSWER, sessionId: "s1" }]));
  await d.hook("claude-code", { hook_event_name: "Stop", session_id: "s1", transcript_path });
  equal(d.credited(), "");
});
