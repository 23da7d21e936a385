// Where each key of a hand-written JSON file stands, so that an error can point at its line.

import { quote } from "./errors.ts";
import { type JsonSource, type Key, malformed } from "./json.ts";

/** A string, a bracket, a comma, a colon or a line end. Other values say nothing about keys. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:\n]/g;

interface Place {
  line: number;
  members: Map<string, Place>;
}

/**
 * Indexes valid JSON. A key that is missing, or inside a list, has the line of what holds it.
 *
 * @throws On a key that an object has twice, as `JSON.parse` would drop the first in silence.
 */
export function keyLines(text: string, source: JsonSource): (keys: readonly Key[]) => number {
  const top: Place = { line: 1, members: new Map() }, open: Place[] = [];
  let line = 1, lastString = '""', lastKey: Place | undefined = top;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "\n") line++;
    else if (token === "{" || token === "[") {
      open.push(lastKey ?? { line, members: new Map() });
      lastKey = undefined;
    } else if (token === "}" || token === "]") open.pop();
    else if (token === ",") lastKey = undefined;
    else if (token === ":") {
      const key = String(JSON.parse(lastString)), { members } = open.at(-1) ?? top;
      if (members.has(key)) throw malformed({ ...source, line }, `${quote(key)} is there twice`);
      members.set(key, lastKey = { line, members: new Map() });
    } else lastString = token;
  }
  return (keys) => {
    let place = top;
    for (const key of keys) {
      const member = typeof key === "string" && place.members.get(key);
      if (!member) break;
      place = member;
    }
    return place.line;
  };
}
