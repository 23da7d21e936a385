// What `waybill hook` costs, as ratios within one run: an event that needs nothing against the
// program's bare start, and the gate at a stop against one `inspect`.

import { run } from "../common.ts";
import { type Case, compare } from "./project.ts";

const HOOK = "hook --host claude-code";
const COMMAND = "colcon test";
const PROJECT = {
  version: 1,
  runs: { test: { command: COMMAND, preset: "ros" } },
  gate: { tests: "test", sendBack: 20 },
};

/** Gives a program the event on standard input. `inspect` may find a change. */
const FED = ["sh", "-c", '"$@" < event.json || [ $? = 1 ]', "sh"];

export function hookRatios(
  root: string,
  builds: ReadonlyMap<string, readonly string[]>,
): string[][] {
  return [...builds].flatMap(([label, program]) => {
    const fed = [...FED, ...program];
    return casesOf(root, fed).map((each) => {
      each.prepare?.();
      return [each.name, label, ...compare(root, fed, each)];
    });
  });
}

/** Each case leaves the event that is to be timed in place. */
function casesOf(root: string, program: readonly string[]): Case[] {
  const send = (name: string, command = "", expected = /^$/): void => {
    const call = { tool_name: "Bash", tool_use_id: "1", tool_input: { command } };
    const event = {
      session_id: "bench",
      hook_event_name: name,
      ...call,
      tool_response: { stdout: "" },
    };
    Deno.writeTextFileSync(`${root}/event.json`, JSON.stringify(event));
    const reply = run([...program, ...HOOK.split(" ")], { cwd: root })?.stdout;
    if (reply === undefined || !expected.test(reply)) throw new Error(`${name} got: ${reply}`);
  };
  const edit = (): void => Deno.writeTextFileSync(`${root}/src/edited`, crypto.randomUUID());
  const gate = {
    most: 1.5,
    baseline: "evidence inspect .waybill/runs/test-1",
    measured: HOOK,
    exit: 0,
  };
  return [
    {
      name: "hook, an event that needs nothing",
      most: 1.3,
      baseline: "--version",
      measured: HOOK,
      exit: 0,
      prepare() {
        run(["rm", "-rf", `${root}/.waybill`]);
        Deno.writeTextFileSync(`${root}/waybill.json`, JSON.stringify(PROJECT));
        send("UserPromptSubmit");
        send("PreToolUse", "git status");
      },
    },
    {
      ...gate,
      name: "hook, a stop that holds",
      prepare() {
        edit();
        send("PreToolUse", COMMAND);
        send("PostToolUse", COMMAND);
        send("Stop");
      },
    },
    {
      ...gate,
      name: "hook, a stop that is sent back",
      prepare() {
        edit();
        send("Stop", "", /"block"/);
      },
    },
  ];
}
