import { deepEqual, equal, ok, rejects } from "../support/assert.ts";
import { around, CLAUDE, CODEX, executed, GEMINI, STRACE, wrapped } from "./samples.ts";
import {
  claude,
  claudeRead,
  codex,
  delegationTable,
  delegationTest,
  gemini,
  text,
} from "./support.ts";

const expectCredit = async (d, records, expected, options = {}) => {
  d.dispatch(["a.md"]);
  await d.observe(records, options);
  equal(d.credited(), expected);
};

delegationTable("Claude Code", CLAUDE, expectCredit);

delegationTest("an image may be larger than the limit of a line", async (d) => {
  const image = [{ type: "image", source: { data: "AbC+".repeat(17e6) } }];
  await expectCredit(
    d,
    [...claude("Read", { file_path: "b.md" }, image), ...claudeRead(1, 2)],
    "1-2",
  );
});

delegationTest("text where a name or a path should be is not stored", async (d) => {
  d.dispatch(["a.md"]);
  const words = text("b", 1, 2);
  await d.observe([
    ...claude(words, { uri: "a.md" }, "…"),
    ...claude("Grep", { path: words }, "", { id: "t2" }),
  ]);
  deepEqual([d.events().length, JSON.stringify(d.events()).includes("Sentence")], [1, false]);
});

delegationTable("Codex", CODEX, expectCredit);

delegationTest("a file that a script read but did not print was not delivered", async (d) => {
  d.dispatch([]);
  d.respond({});
  const ran = [executed("cat b.md", text("b")), executed("cat c.md", text("c"), "e2")];
  await d.observe(around(codex("exec", "run()", `${text("c")}done`), ...ran));
  deepEqual([d.findings(), d.audit().telemetry_status], [["undeclared-access c.md"], "available"]);
});

delegationTable("Gemini CLI", GEMINI, expectCredit);

delegationTest("a last line that looks like Gemini CLI's own is still output", async (d) => {
  d.write("a.md", "Started\nError: no motor\n");
  await expectCredit(
    d,
    [gemini("run_shell_command", { command: "cat a.md" }, wrapped(d.read("a.md")))],
    "1-2",
  );
});

delegationTable("strace", STRACE, async (d, log, expected) => {
  d.dispatch(["a.md"]);
  equal((await d.observe(`${log.replaceAll("ROOT", d.dir)}\n`)).host, "strace");
  deepEqual(d.events().map(({ access, path }) => `${access} ${path}`), expected);
  ok(d.events().every((event) => event.timestamp === null && !("start_line" in event)));
});

delegationTable("a file that is no transcript is refused, and nothing is logged", {
  "empty": ["", /no transcript/],
  "prose": ["Call open(file) = 3 times.\n", /no transcript/],
  "other JSON": ['{\n  "name": "x",\n  "messages": [\n    {"a": 1}\n  ]\n}\n', /no transcript/],
  "compressed": [Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0), /compressed/],
  "another host's": [claudeRead(1, 2), /no transcript of codex/, { host: "codex" }],
}, async (d, content, message, options) => {
  d.dispatch(["a.md"]);
  await rejects(() => d.observe(content, options), { code: "unsupported", message });
  equal(d.audit().telemetry_status, "unknown");
});
