import type { RulesVersion, Tool } from "../../capability.ts";
import type { Cases } from "../scan.ts";

/** A row of a programming language's table. */
export interface CallRule extends Cases {
  /** Dotted names, past import aliases. `{a,b}` lists alternatives, and `*.name` is any method. */
  calls: string;
  tool: Tool;
  /**
   * What names the target: an argument by position, the object that the method is called on, the
   * method itself, or nothing. Under `exec.shell` the target is a command, and `argv` is a program and its arguments.
   */
  takes: number | "receiver" | "method" | "argv" | "nothing";
  /** Keyword arguments, or members of an options object, that name the target instead. */
  keywords?: string;
  /** The target where none is given: what a service's own client talks to. */
  assumes?: string;
  /** The position of a mode such as `"w"`, without which nothing is written. */
  mode?: number;
  /** The call sends only with one of these keywords, or with a `method` that sends. */
  carrying?: string;
  /** The name is a common one, so the call counts only with a target of this shape. */
  only?: RegExp;
  since?: RulesVersion;
}

/** Calls whose result is known from their arguments. */
export interface ValueRules {
  /** Joins its arguments into a path. */
  joins: string;
  /** Gives its first argument, or the object that it is called on. */
  keeps: string;
  /** Joins a list's items with some text. */
  glues: string;
  /** Gives a path in the same folder, with the name or the suffix that it is given. */
  renames: string;
  /** Gives a dictionary's member, or else its second argument. */
  looksUp: string;
  /** Gives a dictionary's keys, values or pairs. */
  lists: string;
  home: string;
  /** Reads the environment variable that its first argument names. */
  getsEnvironment: string;
  /** Not calls, but objects whose members are environment variables. */
  environment: string;
}

export const FILE_NAME = /^[^\s]*\.[A-Za-z]\w{0,7}$/;
export const ADDRESS = /^(?:https?|wss?):\/\//;

/** A call that no row lists still fetches an address that it is given first, if it is so named. */
export const FETCHES =
  /(?:get|post|put|fetch|request|download|upload|open|read|load|connect|client)[^.]*$/i;
