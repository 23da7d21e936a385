// Fields of what a host writes. Formats drift, so a value of another type counts as absent.

import { isObject } from "../core/json.ts";

export type Json = Record<string, unknown>;

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function objectOf(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function objectsOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function countOf(value: unknown): number | undefined {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0 ? value : undefined;
}

export function parseObject(text: string): Json | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  try {
    return objectOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** A string, a block with `text`, or a list of either. */
export function textOf(content: unknown): string {
  return (Array.isArray(content) ? content : [content])
    .flatMap((part: unknown) => stringOf(part) ?? stringOf(objectOf(part).text) ?? []).join("\n");
}

/** Every string in a value, one on each line. */
export function stringsIn(value: unknown): string {
  const found: string[] = [];
  const queue = [value];
  for (const item of queue) {
    if (typeof item === "string") found.push(item);
    else if (typeof item === "object" && item) {
      for (const member of Object.values(item)) queue.push(member);
    }
  }
  return found.join("\n");
}
