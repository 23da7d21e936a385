// Files as people and their editors save them read like the clean ones, or name the cause.

import { Buffer } from "node:buffer";
import { deepEqual, equal, match, rejects } from "../support/assert.ts";
import {
  claudeRead,
  codexShell,
  delegationTable,
  DIR,
  gemini,
  jsonLines,
  LOG,
  text,
} from "./support.ts";

const utf16 = (content: string) => Buffer.from(content, "utf16le");

const SAVED = {
  "with a BOM": [(s) => `\ufeff${s}`],
  "with CRLF": [(s) => s.replaceAll("\n", "\r\n")],
  "in UTF-16LE": [(s) => utf16(`\ufeff${s.replaceAll("\n", "\r\n")}`)],
  "in UTF-16BE": [(s) => utf16(`\ufeff${s}`).swap16()],
  "with blank lines": [(s) => `\n\n${s.replaceAll("\n", "\n\n")}`],
  "with spaces at the ends of lines": [(s) => s.replaceAll("\n", " \t\n")],
  "indented": [(s) => s.replace(/^(?=.)/gm, "  ")],
};
const UNENDED = { "without a final newline": [(s) => s.trimEnd()] };

const CLAIMS = { reported_review_scope: { "é a.md": { mode: "partial", scope: "lines 1–9" } } };
const RESPONSE = `# Review\n\nSee \`b.md\`.\n\n\`\`\`json\n${
  JSON.stringify(CLAIMS, null, 2)
}\n\`\`\`\n`;

delegationTable("a response reads the same, also after attest", {
  ...SAVED,
  ...UNENDED,
  "with CR": [(s) => s.replaceAll("\n", "\r")],
  "with JSON in capitals": [(s) => s.replace("```json", "``` JSON")],
  "without a language": [(s) => s.replace("```json", "```")],
  "with tildes": [(s) => s.replaceAll("```", "~~~")],
  "quoted": [(s) => s.replace(/^(?=.)/gm, "> ")],
}, (d, save) => {
  const dir = "mes tâches/job 1";
  d.dispatch(["é a.md=a.md", "c.md"], { dir });
  d.write(`${dir}/r1-response.md`, save(RESPONSE));
  d.attest("c.md", "full", { dir });
  deepEqual(d.audit({ dir }).inputs[0].reported, CLAIMS.reported_review_scope["é a.md"]);
  deepEqual(d.findings({ dir }), ["unrecorded-handoff b.md"]);
});

delegationTable("a response is refused with the cause", {
  "in Latin-1": [(s) => Buffer.from(s, "latin1"), /line 8: its encoding/],
  "with a trailing comma": [(s) => s.replace('9"', '9",'), /line 11: invalid JSON/],
  "with curly quotes": [(s) => s.replace(/"(.*?)"/g, "“$1”"), /line \d+: invalid JSON/],
}, (d, save, cause) => {
  d.dispatch(["a.md"]);
  d.write(`${DIR}/r1-response.md`, save(RESPONSE));
  match(d.audit().reasons.join(), cause);
});

const TRANSCRIPTS = [
  jsonLines(claudeRead(1, 2)),
  jsonLines(codexShell("sed -n 4,5p a.md", text("a", 4, 5))),
  `${
    JSON.stringify(
      {
        sessionId: "s",
        messages: [gemini("read_file", { file_path: "a.md", start_line: 7 }, text("a", 7, 8))],
      },
      null,
      2,
    )
  }\n`,
  `7 openat(AT_FDCWD, "b.md",  <unfinished ...>\n7 <... openat resumed>O_RDONLY) = 3\n`,
];

delegationTable(
  "each host's transcript reads the same",
  { ...SAVED, ...UNENDED },
  async (d, save) => {
    d.dispatch(["a.md", "b.md"]);
    for (const transcript of TRANSCRIPTS) await d.observe(save(transcript));
    deepEqual([d.credited(), d.credited("b.md")], ["1-2,4-5,7-8", "?"]);
  },
);

delegationTable("a transcript is refused with the cause", {
  "with CR": [(s) => s.replaceAll("\n", "\r"), /LF or CRLF/],
  "indented by jq": [
    () => claudeRead(1, 2).map((record) => JSON.stringify(record, null, 2)).join("\n"),
    /one JSON object on each line/,
  ],
}, async (d, save, remedy) => {
  d.dispatch(["a.md"]);
  await rejects(() => d.observe(save(TRANSCRIPTS[0])), { remedy });
});

delegationTable("others' records and logs read the same", SAVED, (d, save) => {
  const record = JSON.stringify({ supplied_inputs: [{ ref: "a.md" }] }, null, 2);
  d.write(`${DIR}/handoffs/001.json`, save(record));
  d.write(LOG, save(jsonLines([{ tool: "view_file", path: "a.md", start_line: 1, end_line: 9 }])));
  equal(d.credited(), "1-9");
});
