// Edits one top-level member of a JSON object as text, so that every other byte stays as it was.

const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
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
 * @returns `undefined` if the member holds a comment, which would be lost.
 */
export function withMember(text: string, key: string, value: unknown): string | undefined {
  const json = blankComments(text), members = membersOf(json);
  const old = members.findLast((member) => member.key === key);
  if (old && text.slice(old.start, old.end) !== json.slice(old.start, old.end)) return undefined;
  if (value === undefined) return old ? without(text, json, old) : text;

  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  const member = `${JSON.stringify(key)}: ${JSON.stringify(value, null, indent)}`
    .replaceAll("\n", `\n${indent}`);
  if (old) return splice(text, old.start, old.end, member);
  const end = text.slice(0, json.lastIndexOf("}")).trimEnd().length, last = members.at(-1);
  if (!last) return splice(text, end, end, `\n${indent}${member}\n`);
  return splice(splice(text, end, end, `\n${indent}${member}`), last.end, last.end, ",");
}

function without(text: string, json: string, { start, end }: Member): string {
  const previous = json.slice(0, start).trimEnd().length - 1;
  const next = json.length - json.slice(end).trimStart().length;
  // The line end before the member stays where it ends a comment.
  const lead = text.slice(0, start).trimEnd().length;
  const from = lead === previous + 1 || text[end] === "\n" ? lead : start;
  if (json[next] === ",") return splice(splice(text, next, next + 1), from, end);
  if (json[previous] === ",") return splice(splice(text, from, end), previous, previous + 1);
  return splice(text, from, end).replace(/^\{\s+\}/, "{}");
}

function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}
