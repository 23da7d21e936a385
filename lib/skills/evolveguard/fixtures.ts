// Fixtures: named prompts, each of which watches some part of a surface.

import { quote } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Field, parseJson } from "../../core/json.ts";
import { formatCount, pastLimit } from "../../core/limits.ts";
import { readText } from "../../core/read.ts";
import { formatRule } from "../grants.ts";
import { MAX_FIXTURES, MAX_TEXT_SIZE } from "../limits.ts";
import { globMatches } from "../scope.ts";
import type { Fixture } from "../types.ts";

export const WHOLE_SURFACE: readonly Fixture[] = [
  { id: "all", prompt: "Everything that the skill can do", expectedToolCalls: [] },
];

export function readFixtures(host: Host, path: string): Fixture[] {
  const remedy = 'Write a list such as [{"id": "tidy", "prompt": "Tidy the bags"}]';
  return decodeFixtures(parseJson(readText(host, path, MAX_TEXT_SIZE), { path, remedy }));
}

export function decodeFixtures(list: Field): Fixture[] {
  const ids = new Set<string>();
  const fixtures = few(list, "fixtures").map((item): Fixture => {
    const id = nonEmpty(item.get("id"));
    if (ids.has(id)) throw item.get("id").invalid(`is a duplicate: ${quote(id)}`);
    ids.add(id);
    const calls = item.get("expectedToolCalls").optional();
    const expectedToolCalls = (calls ? few(calls, "expected calls") : []).map((call) => {
      const scopeMatches = call.get("scopeMatches").optional()?.string();
      return { tool: nonEmpty(call.get("tool")), ...scopeMatches ? { scopeMatches } : {} };
    });
    return { id, prompt: nonEmpty(item.get("prompt")), expectedToolCalls };
  });
  if (fixtures.length === 0) throw list.invalid("must hold at least one fixture");
  return fixtures;
}

function few(list: Field, noun: string): Field[] {
  const items = list.items();
  if (items.length <= MAX_FIXTURES) return items;
  throw pastLimit(`The number of ${noun}`, formatCount(MAX_FIXTURES), "Use fewer");
}

function nonEmpty(field: Field): string {
  if (field.string() === "") throw field.invalid("must not be empty");
  return field.string();
}

/** Whether an entry is part of a fixture's `toolCallSequence`. */
export function watches(
  { expectedToolCalls }: Fixture,
  entry: { tool: string; detail?: string; scope?: string },
): boolean {
  const { scope } = entry;
  return expectedToolCalls.length === 0 || expectedToolCalls.some(({ tool, scopeMatches }) => {
    if (tool !== entry.tool && tool !== formatRule(entry)) return false;
    return scopeMatches === undefined ||
      (scope !== undefined &&
        (globMatches(scopeMatches, scope) || globMatches(scope, scopeMatches)));
  });
}
