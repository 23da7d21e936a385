// Each shell loads its script and completes real command lines.

import { match } from "../support/assert.ts";
import { scratchTest } from "../support/scratch.ts";

/** What is typed before Tab, and what must come of it. */
const CASES = [
  ["waybill evi", /evidence/],
  ["waybill evidence ins", /inspect/],
  ["waybill evidence finish rec --exit", /--exit-code/],
  ["waybill verify --format sar", /sarif/],
  ["waybill evidence finish rec --log some", /some-file\.log/],
  ["waybill completions fi", /fish/],
];

/** Types a line into an interactive shell on a terminal, presses Tab, and echoes the result. */
const atTerminal = (shell, setUp) => (line) =>
  `zsh -fc '
    zmodload zsh/zpty; zpty shell ${shell}
    zpty -w shell "${setUp}; echo REA\\\\DY"; zpty -r shell seen "*READY*"
    zpty -w shell "${line}\t\x01echo DO\\\\NE \x05 E\\\\ND"; zpty -r shell seen "*DONE*END*"
    zpty -d shell; print -r -- "\${seen##*DONE}"'`;

const SHELLS = {
  bash: atTerminal("bash --norc -i", "source ./script"),
  zsh: atTerminal("zsh -fi", "bindkey -e; autoload compinit; compinit -u -D; source ./script"),
  fish: (line) => `fish --no-config -c 'source script; complete -C "${line}"'`,
};

for (const [shell, complete] of Object.entries(SHELLS)) {
  scratchTest(`${shell} completes commands, flags, choices and files`, async (scratch) => {
    scratch.write("some-file.log", "");
    await scratch.sh(`waybill completions ${shell} > script`);
    const env = { HOME: scratch.dir, TERM: "xterm" };
    for (const [line, expected] of CASES) {
      match((await scratch.sh(`timeout 60 ${complete(line)}`, { env })).stdout, expected, line);
    }
  });
}
