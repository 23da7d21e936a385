// Every command that writes, with a way to tell what state it has left.

import { existsSync, readdirSync } from "node:fs";
import { deepEqual, equal, ok } from "./assert.ts";
import { runInProcess } from "./in_process.ts";
import { Scratch } from "./scratch.ts";

const FILES = {
  "ws/src/a.py": "A = 1\n",
  "run.log": "done\n",
  "a.md": "one\ntwo\nthree\n",
  "b.md": "four\n",
  "skills/s/SKILL.md": "---\nname: s\n---\nHello.\n",
};

const BEGIN = "evidence begin --workspace @/ws --scope s --command c --output";
const FINISH = "evidence finish @/out/rec --exit-code 0 --log @/run.log";
const DISPATCH = "handoff dispatch @/out --root @ --task t --instructions i --input";
const ATTEST = "handoff attest @/out --id r --mode full --input";
const DELEGATED = [`${DISPATCH} @/a.md`, `${ATTEST} a.md`];
const GRANT = { "skills/s/SKILL.md": "---\nname: s\nallowed-tools: Bash\n---\nHello.\n" };

const record = {
  look: "evidence inspect @/out/rec",
  see: ({ record_status, observed }) => [record_status, observed.reasons],
};
const delegation = {
  look: "handoff audit @/out",
  see: ({ inputs, findings, reasons }) => [
    inputs.map(({ ref, observed, reported }) => [ref, observed?.lines ?? [], reported?.mode]),
    findings.map(({ code }) => code).filter((code) => !/^(unconfirmed|unverified)/.test(code)),
    reasons,
  ],
};

const read = (dir) => ({ name: "Read", input: { file_path: `${dir}/a.md` } });
const delivered = (dir) => ({
  type: "text",
  file: {
    filePath: `${dir}/a.md`,
    content: "one\ntwo\nthree",
    startLine: 1,
    numLines: 3,
    totalLines: 4,
  },
});
const transcript = (dir) =>
  [
    { type: "assistant", message: { content: [{ type: "tool_use", id: "t", ...read(dir) }] } },
    {
      type: "user",
      message: {
        content: [{ type: "tool_result", tool_use_id: "t", content: "1→one\n2→two\n3→three" }],
      },
      toolUseResult: delivered(dir),
    },
  ].map((line) => `${JSON.stringify({ sessionId: "s", cwd: dir, ...line })}\n`).join("");
const hookEvent = (dir) =>
  JSON.stringify({
    session_id: "s",
    cwd: dir,
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    tool_use_id: "t",
    tool_input: read(dir).input,
    tool_response: delivered(dir),
  });

/** `@` stands for the scratch folder. Each command writes in `out`, and `look` reads it back. */
export const WRITERS = {
  "begin": { line: `${BEGIN} @/out/rec`, ...record },
  "begin, version 2": { line: `${BEGIN} @/out/rec --portable`, ...record },
  "finish": { before: [`${BEGIN} @/out/rec`], line: FINISH, ...record },
  "finish, version 2": { before: [`${BEGIN} @/out/rec --portable`], line: FINISH, ...record },
  ...Object.fromEntries(
    [["a file", "skills/s/SKILL.md"], ["a folder", "skills"]].map(([what, path]) => {
      const target = `@/${path} --baseline @/out/baseline`;
      return [`skill record of ${what}`, {
        before: [`skill record ${target}`],
        edits: GRANT,
        line: `skill record ${target}`,
        look: `skill check ${target} --report @/report.json`,
        see: ({ exitCode, error }) => [exitCode, error],
      }];
    }),
  ),
  "dispatch": { before: DELEGATED, line: `${DISPATCH} @/b.md`, ...delegation },
  "attest": { before: [...DELEGATED, `${DISPATCH} @/b.md`], line: `${ATTEST} b.md`, ...delegation },
  "observe": { before: DELEGATED, line: "handoff observe @/out @/t.jsonl", ...delegation },
  "hook": { before: DELEGATED, line: "handoff hook @/out --host claude-code", ...delegation },
  "pack": {
    before: [`${BEGIN} @/out/rec`, FINISH, "pack @/out/rec --output @/out/p.tar.gz", ...DELEGATED],
    line: "pack @/out --output @/out/p.tar.gz",
    look: "verify @/out/p.tar.gz --workspace @/ws",
    see: ({ items, reasons }) => [items.length, reasons],
  },
};

/** A folder in which one writer's command is ready to run. */
export class Stage extends Scratch {
  writer;
  stdin = hookEvent(this.dir);

  static async of(writer) {
    const stage = new Stage();
    stage.writer = writer;
    const write = (files) => Object.entries(files).forEach((file) => stage.write(...file));
    write({ ...FILES, "t.jsonl": transcript(stage.dir) });
    Deno.mkdirSync(stage.path("out"));
    for (const line of writer.before ?? []) {
      equal((await runInProcess(stage.words(line))).code, 0, line);
    }
    write(writer.edits ?? {});
    return stage;
  }

  words(line = this.writer.line) {
    return line.split(" ").map((word) => word.replace("@", this.dir));
  }

  async runWriter(host?) {
    return (await runInProcess(this.words(), { host, stdin: this.stdin })).code;
  }

  /** What a reader makes of the stored state. */
  async state() {
    const { data } = await runInProcess(this.words(this.writer.look));
    return JSON.stringify(this.writer.see(data)).replaceAll(this.dir, "@");
  }

  litter() {
    const names = existsSync(this.path("out"))
      ? readdirSync(this.path("out"), { recursive: true })
      : [];
    return names.filter((name) => name.includes(".waybill-tmp"));
  }
}

/** Runs a writer undisturbed, and returns the check that a disturbed run must then pass. */
export async function recoveryCheck(writer) {
  using clean = await Stage.of(writer);
  const old = await clean.state();
  equal(await clean.runWriter(), 0);
  const fresh = await clean.state(),
    secondCall = await clean.runWriter(),
    twice = await clean.state();
  ok(old !== fresh, "the command changes the state");

  return async (stage: Stage, label: string) => {
    const state = await stage.state(), isOld = state === old;
    ok(isOld || state === fresh, `${label} left neither the old state nor the new: ${state}`);
    equal(await stage.runWriter(), isOld ? 0 : secondCall, label);
    equal(await stage.state(), isOld ? fresh : twice, label);
    deepEqual(stage.litter(), [], label);
    return isOld ? "old" : "new";
  };
}
