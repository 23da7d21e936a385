// What a host tells a hook while an agent works, in terms that are the same for every host.

import type { Host } from "../core/host.ts";
import type { Json } from "./fields.ts";

/** How a shell call ended, as far as its host says. */
export interface ShellEnd {
  /**
   * - A number is the exit code of the whole command line.
   * - `unknown`: the host gives none.
   * - `cut-short`: it was cancelled or killed.
   * - `detached`: it runs on in the background, and no end will be reported.
   * - `running`: it runs on, and its end will be reported.
   * - `never-ran`: it was denied.
   */
  exit: number | "unknown" | "cut-short" | "detached" | "running" | "never-ran";
  output: string;
  /** A file in which the host keeps all of the output. */
  outputFile?: string;
  /** The line as it ran. Another hook may have rewritten the one that the call started with. */
  command?: string;
}

/** A shell call that has started, and whose end no event has reported. */
export interface PendingCall {
  call: string;
  /** Of the agent that made it. */
  transcript?: string;
  /** Where the host said that the output of a background job goes. */
  outputFile?: string;
}

/** An agent is about to stop. */
export interface Stop {
  kind: "stop" | "subagent-stop";
  /** The host vouches that no hook has sent this agent back since it was prompted. */
  isFirst?: boolean;
  /** The background work at whose end the host will wake the agent again. */
  wakesFor?: { subagent: boolean; shell: boolean };
}

/** `call` joins the start of a tool call to its end. */
export type Happening =
  | { kind: "conversation-start" | "conversation-end" | "nothing" }
  | Stop
  /** `turn` stays the same for a message that arrives while the agent is at work. */
  | { kind: "prompt"; text: string; turn?: string }
  /** The host wakes the agent to say that background work has ended. It starts no new turn. */
  | { kind: "wake-up"; text: string }
  | { kind: "shell-start"; call: string; command: string; folder?: string }
  | { kind: "shell-end"; call: string }
  /** `key` is what the subagent will be known by. There is no `prompt` where the host hides it. */
  | { kind: "delegate-start"; call: string; key: string; task: string; prompt?: string }
  /** A later message to a subagent. One of `to` is its id or its key. */
  | { kind: "delegate-more"; to: string[]; prompt?: string }
  | { kind: "delegate-end"; call: string; subagent?: string; failed?: boolean }
  /** The start of any other call that could change a file. */
  | { kind: "edit" };

export interface Subagent {
  id: string;
  key: string;
  /** Where the key is the prompt. A built-in subagent gets it inside a text of its own. */
  prompt?: string;
  transcript: string;
  lastMessage?: string;
  /** Tells its attempts to stop apart, where the payload does not say who is stopping. */
  attempt?: string;
}

/** All that an event which needs no work may load. */
export interface Live {
  name: string;
  /** Relative to the project. */
  settingsFile: string;
  /** Whether the host accepts comments in that file. */
  allowsComments?: true;
  /** The events to register. A tool event has the pattern of the tools that matter. */
  events: Record<string, { matcher?: string; timeout: number }>;
  /** What a person must still do before the hooks run. */
  activation: string;
  /** Holds the folder that the host was started in. */
  projectVariable?: string;
  /** The `decision` that keeps an agent from stopping. */
  sendBack: "block" | "deny";
  /** What to print when there is nothing to say. */
  silence: string;
  /** `undefined` for a known event that lacks what it must have. */
  classify(payload: Json): Happening | undefined;
  details(): Promise<LiveDetails>;
}

/** What takes parsing or reading, and is only asked about calls that are being recorded. */
export interface LiveDetails {
  /** From the payload of a `shell-end`. */
  shellEnd(host: Host, payload: Json): ShellEnd | Promise<ShellEnd>;
  /** Where a call stands at the payload's stop, or at the conversation's end. */
  missingEnd(host: Host, payload: Json, call: PendingCall): ShellEnd;
  /** The ends that a `wake-up` reports, by call. */
  announcedEnds?(text: string): Map<string, ShellEnd>;
  /** Who may have sent a `subagent-stop`, the longest waiting first. */
  stopping(host: Host, payload: Json): Subagent[];
  /** Every subagent of the conversation that has a transcript, where those can be listed. */
  subagents?(host: Host, payload: Json): Subagent[];
}

/** A hook may have to hash a large workspace. */
export const HOOK_TIMEOUT_SECONDS = 300;
