// Needs the real strace (Debian's package `strace`).

import { delegationTable, DIR } from "../handoff/support.ts";
import { deepEqual, equal } from "../support/assert.ts";

const ODD = 'sub/é, <x> "y".md';
const WORK =
  `sed -n 1,2p link; cat missing.md; cp b.md copy.md; (cd sub && head -n 1 *.md) & wait; ls`;

delegationTable("a log that strace wrote shows access, and no extent", {
  "with paths and times": ["-f -y -ttt -s 0 -o trace.log"],
  "with neither": ["-f -o trace.log"],
  "in hexadecimal": ["-f -yy -tt -xx -o trace.log"],
  "on standard error": ["-f -y 2>trace.log"],
}, async (d, flags) => {
  d.write(ODD, "x\n");
  d.link("link", "a.md");
  d.dispatch(["a.md", "c.md"]);
  await d.sh(`strace ${flags} sh -c '${WORK}' >/dev/null`);
  const { transcripts } = await d.json(["handoff", "observe", DIR, "trace.log"], { exit: 0 });
  equal(transcripts[0].host, "strace");
  d.respond({ "a.md": { mode: "full" }, "c.md": { mode: "full" } }, "Wrote `copy.md`.");
  deepEqual(d.findings(), [
    "unconfirmed-claim a.md",
    "undeclared-access b.md",
    `undeclared-access ${ODD}`,
    "unverified-reading-claim c.md",
  ]);
  equal(d.credited(), "?");
});
