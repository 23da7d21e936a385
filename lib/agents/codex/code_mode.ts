// Code mode: the model writes a script, which runs commands and prints what it likes of them.

import { MIB } from "../../core/limits.ts";
import type { Action, Call, Result, Script } from "../calls.ts";
import { complete, type Request } from "./request.ts";
import { commandsInSource, lengthOf, unwrapPrinted } from "./tools.ts";

/** Of the commands of one script. */
const MAX_HELD = 2 * MIB;
const EDGE_LENGTH = 40, OVERHEAD = 2000;
/** Where its commands were not recorded, a script is one more program that could print anything. */
const ITSELF: Script = { command: ["javascript"] };

/** A command that a script of code mode ran. */
interface Scripted extends Script {
  /** The start and the end of its output, which tell whether the script printed it. */
  edges: string[];
}

/** The commands of the script that is running. */
export class ScriptedCommands {
  private ran: Scripted[] = [];
  private size = 0;

  /** Says whether there was room for it. */
  add(script: Script, output: string): boolean {
    this.size += lengthOf([script]) + OVERHEAD;
    if (this.size <= MAX_HELD) this.ran.push({ ...script, edges: edgesOf(output) });
    return this.size <= MAX_HELD;
  }

  /** Judges the script's commands by what it printed. One that has yielded may print them later. */
  answer(request: Request, result: Result & { isYielded?: boolean }): Call {
    const printed = unwrapPrinted(result);
    const { ran } = this;
    const wasPrinted = ({ edges }: Scripted): boolean =>
      edges.length === 0 || edges.some((edge) => printed.text.includes(edge));
    const scripts = ran.length > 0
      ? ran.filter(wasPrinted)
      : [...commandsInSource(request.words), ITSELF];
    const rest = ran.filter((command) => !wasPrinted(command));
    this.ran = result.isYielded ? rest : [];
    this.size = lengthOf(this.ran) + OVERHEAD * this.ran.length;

    const call = complete({ ...request, tool: "exec", scripts }, printed);
    if (rest.length === 0) return call;
    // The script may have printed a slice of their output, or nothing of it.
    const others: Action = { kind: "shell", scripts: rest, result: printed, inputsOnly: true };
    return { ...call, actions: scripts.length > 0 ? [...call.actions, others] : [others] };
  }
}

function edgesOf(output: string): string[] {
  const text = output.trim();
  const edges = [
    text.slice(0, EDGE_LENGTH).split("\n")[0],
    text.slice(-EDGE_LENGTH).split("\n").at(-1),
  ];
  return structuredClone(edges.flatMap((edge) => edge?.trim() || []));
}
