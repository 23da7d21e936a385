// What the scripted model answers, and builders for each host's own tools.

import type { HostName } from "./install.ts";

export interface ToolCall {
  tool: string;
  /** Text is the source of a free-form call, such as the JavaScript of Codex's `exec`. */
  args: Record<string, unknown> | string;
  namespace?: string;
  /** The call's id. The model makes one up if there is none. */
  id?: string;
}

export type Answer = ToolCall | { say: string };

/**
 * One turn of the model; a list is made of parallel calls.
 *
 * In any string, `{{last:PATTERN}}` stands for the last match of that regular expression (or of
 * its first group) in what the model was told. That is how a script uses a path that a host chose.
 * Write it without backslashes, which a command for Codex would double.
 */
export type Step = Answer | Answer[] | typeof REFUSE;

/** The back end refuses this request and all later ones of that agent, so no model sees them. */
export const REFUSE = "refuse";

/** By agent. `main` is the one that the user talks to. One that has run out says "Done." */
export type Scripts = Record<string, Step[]>;

/** A prompt that holds this makes its agent follow the script of that name. */
export const cue = (script: string) => `[[script:${script}]]`;
export const CUE = /\[\[script:(\w+)\]\]/g;

export const say = (text: string): Answer => ({ say: text });

/** Runs a command, and shows its output to the model. `more` goes to the host's tool as it is. */
export function shell(host: HostName, command: string, more = {}): ToolCall {
  if (host === "claude-code") return { tool: "Bash", args: { command, ...more } };
  if (host === "gemini") return { tool: "run_shell_command", args: { command, ...more } };
  const call = `tools.exec_command(${JSON.stringify({ cmd: command, ...more })})`;
  return { tool: "exec", args: `text((await ${call}).output)` };
}

/** For `shell`: lets the call return while its command goes on. */
export const IN_BACKGROUND = {
  "claude-code": { run_in_background: true },
  codex: { yield_time_ms: 250 },
  gemini: { is_background: true },
};

/** Reads a file, or some of its lines, in the host's usual way. Claude Code wants a full path. */
export function read(
  host: HostName,
  path: string,
  range?: [first: number, last: number],
): ToolCall {
  if (host === "codex") return shell(host, range ? `sed -n '${range}p' ${path}` : `cat ${path}`);
  if (host === "gemini") {
    const lines = range && { start_line: range[0], end_line: range[1] };
    return { tool: "read_file", args: { file_path: path, ...lines } };
  }
  const lines = range && { offset: range[0], limit: range[1] - range[0] + 1 };
  return { tool: "Read", args: { file_path: path, ...lines } };
}

/** Starts a subagent that follows `script`. On Codex the caller must then wait for it. */
export function spawn(host: HostName, script: string, prompt: string, more = {}): ToolCall {
  const text = `${prompt}\n${cue(script)}`;
  if (host === "codex") {
    const args = { task_name: script, message: text, ...more };
    return { tool: "spawn_agent", namespace: "collaboration", args };
  }
  if (host === "gemini") {
    return { tool: "invoke_agent", args: { agent_name: "generalist", prompt: text, ...more } };
  }
  const args = { description: script, prompt: text, run_in_background: false, ...more };
  return { tool: "Agent", args };
}

/** The steps that start subagents side by side, given as prompts by script, and wait for them. */
export function delegate(host: HostName, prompts: Record<string, string>, more = {}): Step[] {
  const calls = Object.entries(prompts).map(([script, text]) => spawn(host, script, text, more));
  if (host !== "codex") return [calls];
  return [
    calls,
    ...calls.map(() => ({ tool: "wait_agent", namespace: "collaboration", args: {} })),
  ];
}

/** How a subagent stops. */
export function handBack(host: HostName, text = "Done."): Answer {
  if (host !== "gemini") return say(text);
  return { tool: "complete_task", args: { result: { response: text } } };
}
