// Codex cuts a long result as it builds a request, after the rollout has recorded all of it.

import { isObject } from "../../core/json.ts";
import { utf8 } from "../../core/text.ts";
import { countOf, type Json, textOf } from "../fields.ts";

const BYTES_PER_TOKEN = 4;
/** What a command's output is cut to, unless the call asks for something else. */
export const DEFAULT_TOKENS = 10_000;

/** What is left of a result's parts: whole ones while they fit, then both ends of the next. */
export function withinBudget(parts: readonly string[], tokens: number): string[] {
  const kept: string[] = [];
  for (const part of parts) {
    const bytes = utf8(part);
    const cost = Math.ceil(bytes.length / BYTES_PER_TOKEN);
    if (cost > tokens) {
      const half = tokens * BYTES_PER_TOKEN / 2;
      const decoder = new TextDecoder();
      const [head, tail] = [bytes.subarray(0, half), bytes.subarray(bytes.length - half)];
      const mark = `…${cost - tokens} tokens truncated…`;
      return [...kept, decoder.decode(head) + mark + decoder.decode(tail)];
    }
    kept.push(part);
    tokens -= cost;
  }
  return kept;
}

/** A recorded output as the model was sent it. */
export function asSent(output: unknown, metadata: Json): unknown {
  const tokens = countOf(metadata.fallback_token_limit_override);
  if (tokens === undefined || isObject(output)) return output;
  return withinBudget([output].flat().map(textOf), tokens);
}
