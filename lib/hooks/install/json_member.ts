// Edits one top-level member of a JSON object as text, so that every other byte stays as it was.

const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Turns each comment into spaces, so that offsets and line numbers still hold. */
export function blankComments(text: string): string {
  return text.replace(
    STRING_OR_COMMENT,
    (found) => found.startsWith('"') ? found : found.replace(/[^\n]/g, " "),
  );
}

interface Member {
  key: string;
  /** From the key's opening quote to the value's end. */
  start: number;
  end: number;
}

/** @param json A valid object, without comments. */
function membersOf(json: string): Member[] {
  const members: Member[] = [];
  let depth = 0, current: Member | undefined;
  for (const { 0: token, index = 0 } of json.matchAll(TOKEN)) {
    if (token === "}" || token === "]") depth--;
    if (depth === 1 && token === ",") current = undefined;
    else if (depth > 0) {
      if (!current) {
        members.push(current = { key: String(JSON.parse(token)), start: index, end: 0 });
      }
      current.end = index + token.length;
    }
    if (token === "{" || token === "[") depth++;
  }
  return members;
}

/**
 * Sets a member or, given `undefined`, removes it.
 *
 * @param text A valid object, which may have comments.
 * @returns `undefined` if a comment would be lost.
 */
export function withMember(text: string, key: string, value: unknown): string | undefined {
  const json = blankComments(text), members = membersOf(json);
  const splice = (start: number, end: number, insert: string): string | undefined =>
    text.slice(start, end) === json.slice(start, end)
      ? text.slice(0, start) + insert + text.slice(end)
      : undefined;
  const at = members.findLastIndex((member) => member.key === key), old = members[at];
  const inside = json.indexOf("{") + 1;
  if (value === undefined) {
    if (!old) return text;
    const before = members[at - 1], after = members[at + 1];
    if (after) {
      return splice(old.start, json.indexOf(",", old.end) + 1, "")?.replace(/^[ \t]+\n/m, "");
    }
    return splice(before?.end ?? inside, old.end, "");
  }
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  const member = `${JSON.stringify(key)}: ${JSON.stringify(value, null, indent)}`
    .replaceAll("\n", `\n${indent}`);
  if (old) return splice(old.start, old.end, member);
  const last = members.at(-1), end = last?.end ?? inside;
  const closingBreak = json.includes("\n", end) && /^[ \t]*\n/.test(json.slice(end)) ? "" : "\n";
  return splice(end, end, `${last ? "," : ""}\n${indent}${member}${closingBreak}`);
}
