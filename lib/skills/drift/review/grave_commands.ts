// Commands whose every argument matters: `git push origin main` is not `git push origin draft`,
// although both are the same capability.

import { codeSpans } from "../../../core/markdown.ts";
import { type Capability, kindName } from "../../capability.ts";
import type { Line } from "./document.ts";
import type { Mention } from "./mentions.ts";

const GRAVE_KINDS = new Set(["exec.destroy", "exec.publish", "exec.escalate", "robot.actuate"]);
const INLINE_SCRIPT = /\b(?:python3?|node|perl|ruby) -[ce] \S/;
/** A placeholder, or a message for people. */
const FILLED_IN = /<[^<>]{1,80}>|(?<=--(?:body|description|message|title) )"[^"]*"?/g;
/** Past this many uses of one program, any use of it is grave. */
const MAX_USES = 50;

/** Finds, in a line, the commands that run on load, hold a script, or use a grave capability. */
export function graveCommandFinder(
  capabilities: readonly Capability[],
): (line: Line) => Mention[] {
  const usesByFirstWord = new Map<string, string[][]>();
  for (const entry of capabilities.filter((entry) => GRAVE_KINDS.has(kindName(entry)))) {
    const [first = "", ...rest] = entry.detail?.replace(/ \(.*/, "").split(" ") ?? [];
    const uses = usesByFirstWord.get(first) ?? [];
    usesByFirstWord.set(first, uses.length < MAX_USES ? [...uses, rest] : [[]]);
  }
  const isGrave = (command: string): boolean => {
    const words = new Set(command.split(" "));
    // What a request is sent to is judged as an address.
    return words.size > 2 && !/^curl .*:\/\//.test(command) &&
      [...words].some((word) =>
        usesByFirstWord.get(word)?.some((rest) => rest.every((other) => words.has(other)))
      );
  };
  return ({ text: line, kind }) => {
    const pieces = kind === "shell"
      ? [{ text: line.replace(/(?:^|\s)#.*/, ""), start: 0 }]
      : codeSpans(line);
    return pieces.flatMap(({ text, start }) => {
      const name = text.trim().split(/\s+/).join(" "), runsOnLoad = line[start - 1] === "!";
      if (runsOnLoad || INLINE_SCRIPT.test(name)) return [{ code: "new-command", name }];
      return isGrave(name) ? [{ code: "new-command", name: name.replace(FILLED_IN, "…") }] : [];
    });
  };
}
