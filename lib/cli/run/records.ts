// Runs `evidence list`, `diff` and `prune`.

import type { Host } from "../../core/host.ts";
import { diff, type DiffOptions } from "../../project/diff.ts";
import { list, type ListOptions } from "../../project/list.ts";
import { prune, type PruneOptions } from "../../project/prune.ts";
import { diffText } from "../../render/project/diff_text.ts";
import { listText, pruneText } from "../../render/project/records_text.ts";
import type { Outcome } from "../command.ts";

const DIFF_EXIT_CODES = { "no-regression": 0, regressed: 1, incomplete: 2 } as const;

export async function runList(host: Host, options: ListOptions): Promise<Outcome> {
  const data = await list(host, options);
  const exitCode = data.records.some(({ state }) => state === "unknown") ? 2 : 0;
  return { exitCode, data, render: (_format, style) => listText(data, style) };
}

export function runDiff(host: Host, options: DiffOptions): Outcome {
  const data = diff(host, options);
  return {
    exitCode: DIFF_EXIT_CODES[data.status],
    data,
    render: (_format, style) => diffText(data, style),
  };
}

export async function runPrune(host: Host, options: PruneOptions): Promise<Outcome> {
  const data = await prune(host, options);
  const exitCode = data.reasons.length > 0 ? 2 : 0;
  return { exitCode, data, render: (_format, style) => pruneText(data, style) };
}
