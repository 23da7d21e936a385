// Doubt excuses only the lines that it could concern, and what a host cut or dropped earns nothing.

import { equal } from "../support/assert.ts";
import { around, executed } from "./samples.ts";
import {
  claude,
  claudeRead,
  codex,
  codexShell,
  delegationTable,
  delegationTest,
  gemini,
  numbered,
  text,
} from "./support.ts";

const A = { file_path: "a.md" };
const prefixed = (prefix: string, lines: string) => lines.replace(/^(?=.)/gm, prefix);

/** The lines of `a.md` that a claim to have read it all is caught without, or else the finding. */
function verdict(d) {
  d.attest("a.md");
  const { code, missing } =
    d.audit().findings.find(({ ref, code }) => ref === "a.md" && code !== "input-changed") ?? {};
  return missing?.map((range) => range.join("-")).join() ?? code ?? "clean";
}

delegationTable("after lines 1-10, a claim of all 100 is excused", {
  "not by a masked line": [
    claude("Read", A, numbered(`${text("a", 11, 11)}***\n${text("a", 13, 13)}`, 11)),
    "14-100",
  ],
  "not by a log of the file": [
    codexShell("git log -- a.md", "commit 1\n\n    Tidy\n".repeat(300)),
    "11-100",
  ],
  "not by a program that prints little": [
    codexShell("./count a.md", "100 lines\nok\ndone\n"),
    "11-100",
  ],
  "not by long reports": [
    [..."123456"].flatMap((id) => codexShell("./lint a.md", "A remark.\n".repeat(900), 0, id)),
    "11-100",
  ],
  "not by a filter beside other output": [
    codexShell("sort a.md | head -n 1; ls -R", text("a", 1, 1) + "build/part.o\n".repeat(900)),
    "11-100",
  ],
  "for the lines of a diff": [
    codexShell("git diff a.md", prefixed("-", text("a", 11, 20))),
    "21-100",
  ],
  "for the lines behind a prefix": [
    codexShell("./annotate a.md", prefixed("ann: ", text("a", 91))),
    "11-90",
  ],
  "for the range that was encoded": [
    codexShell("head -30 a.md | base64", btoa(text("a", 1, 30))),
    "31-100",
  ],
  "for the lines of a failed command": [
    codexShell("head -50 a.md; false", text("a", 1, 50), 1),
    "51-100",
  ],
  "for the range of a call without a result": [
    codexShell("tail -n 5 a.md", "").slice(0, 1),
    "11-95",
  ],
  "for the lines of an unknown tool": [claude("mcp__fs__get", {}, text("a", 11, 60)), "61-100"],
  "by all of it, encoded": [codexShell("base64 a.md", btoa(text("a"))), "unconfirmed-claim"],
  "or reversed": [codexShell("rev a.md", [...text("a")].reverse().join("")), "unconfirmed-claim"],
  "or encoded by an unknown program": [
    codexShell("./pack a.md", btoa(text("a"))),
    "unconfirmed-claim",
  ],
  "by all of it, escaped": [
    codexShell("./json a.md", JSON.stringify(text("a"))),
    "unconfirmed-claim",
  ],
}, async (d, records, expected) => {
  d.dispatch(["a.md"]);
  await d.observe(claudeRead(1, 10, { id: "t0" }));
  await d.observe(records);
  equal(verdict(d), expected);
});

delegationTest("a stray zero byte does not make a log's extent unknown", async (d) => {
  d.write("a.md", text("a").replace("50", "\0"));
  d.dispatch(["a.md"]);
  await d.observe(codexShell("./count a.md", "100 lines\n"));
  equal(verdict(d), "1-100");
});

delegationTest("a large input does not crowd a small one out of the search", async (d) => {
  d.write("large", "x".repeat(8 * 1024 * 1024 - 100));
  d.dispatch(["large", "a.md"]);
  await d.observe(codexShell("./build", "cc -c x.c\n".repeat(900)));
  equal(verdict(d), "1-100");
});

delegationTable("an input that has since changed is in doubt", {
  "for the range that was printed": ["head a.md", text("a", 1, 10), "11-100"],
  "for the ends of output that was cut": [
    "cat a.md",
    `${text("a", 1, 5)}…9 tokens truncated…\n${text("a", 96)}`,
    "6-95",
  ],
  "for all of it": ["cat a.md", text("a"), "unconfirmed-claim"],
  "not for a build's output": ["make", "cc -c x.c\n".repeat(900), "1-100"],
}, async (d, command, output, expected) => {
  d.dispatch(["a.md"]);
  d.write("a.md", text("a", 1, 101));
  await d.observe(codexShell(command, output));
  equal(verdict(d), expected);
});

const SAVED = "/home/dev/.claude/projects/p/s/tool-results/b1.txt";
const limited = (records, tokens) =>
  records.map((record) => ({ ...record, metadata: { fallback_token_limit_override: tokens } }));
const parts = (...texts) => texts.map((text) => ({ type: "input_text", text }));
const script = (output, command = "cat a.md") =>
  around(codex("exec", "run()", output), executed(command, text("a")));

delegationTable("what the model was not sent is missing", {
  "the rest of a saved result": [
    claude("Read", { file_path: SAVED }, numbered(text("a", 1, 10))),
    "11-100",
  ],
  "the middle of a long part": [limited(script(parts(text("a"))), 100), "11-91"],
  "a part past the budget": [limited(script(parts("é".repeat(200), text("a"))), 100), "1-100"],
  "the middle of a JSON string": [
    script(
      JSON.stringify({ output: `${text("a", 1, 9)}Se…9 tokens truncated…md\n${text("a", 99)}` }),
    ),
    "10-98",
  ],
  "nothing that a script printed after it yielded": [
    [
      ...script("Script running with cell ID 1\nOutput:\n"),
      ...codex("wait", {}, `Script completed\nOutput:\n${text("a")}`, "c2"),
    ],
    "clean",
  ],
  "the end of a result that was too long": [
    [gemini(
      "read_file",
      A,
      `${
        text("a", 1, 60)
      }Sent\n... [Tool output truncated to conserve memory. For full output see: /x]`,
    )],
    "61-100",
  ],
}, async (d, records, expected) => {
  d.dispatch(["a.md"]);
  await d.observe(records);
  equal(verdict(d), expected);
});
