// What `dispatch`, `attest` and `observe` say that they did.

import { plural } from "../../core/limits.ts";
import type { Attestation } from "../../handoff/attest.ts";
import type { HandoffRecord } from "../../handoff/dispatch.ts";
import type { ObserveReport } from "../../handoff/observe.ts";
import { formatRanges } from "../../handoff/ranges.ts";
import { capped, columns, indent, paragraphs, printable, type Style } from "../text.ts";
import { MAX_RANGES } from "./wording.ts";

const MAX_LISTED = 20;

export function renderDispatch(record: HandoffRecord, style: Style): string {
  const { supplied_inputs: inputs, waybill: notes } = record;
  const rows = columns(inputs.map(({ ref, lines, required }) => [
    printable(ref),
    plural(lines, "line") +
    (required?.length ? `, must read ${formatRanges(required, MAX_RANGES)}` : ""),
  ]));
  const late = [...new Set([...notes.already_claimed, ...notes.already_read])];
  const final = record.permitted_followup ? "" : " No follow-up is permitted.";
  return paragraphs(
    [
      `${style.good("Dispatched")} ${record.handoff_id} to ${printable(record.target_delegate)}, ` +
      `with ${plural(inputs.length, "input")}.${final}`,
      ...indent(capped(rows, MAX_LISTED, (row) => row)),
    ],
    late.length === 0 ? [] : [
      style.warn("Already claimed or read before this handoff, which the record notes:"),
      ...indent(capped(late, MAX_LISTED, printable)),
    ],
    [
      inputs.some(({ required }) => !required)
        ? "Next: have the worker attest each input, then observe its transcript and audit."
        : "Next: when the worker has responded, observe its transcript and audit.",
    ],
  );
}

export function renderAttest({ response, ref, claim }: Attestation, style: Style): string {
  return paragraphs([
    `${style.good("Attested")} ${printable(ref)} as ${claim.mode} in ${printable(response)}.`,
    "This is a claim: `waybill handoff audit` compares it with what was supplied and observed.",
  ]);
}

export function renderObserve({ transcripts }: ObserveReport, style: Style): string {
  const added = transcripts.reduce((sum, transcript) => sum + transcript.added, 0);
  return paragraphs(
    [`${style.good("Observed")} ${plural(added, "new event")}.`],
    transcripts.flatMap((transcript) => [
      `${printable(transcript.file)} (${
        printable([transcript.host, transcript.agent].filter(Boolean).join(", "))
      }): ${plural(transcript.calls, "call")}, ` +
      `${plural(transcript.added, "event")} added, ${transcript.duplicates} already logged`,
      ...indent(remarksOn(transcript).map(style.warn)),
    ]),
    ["Next: `waybill handoff audit` compares them with the worker's claims."],
  );
}

function remarksOn(transcript: ObserveReport["transcripts"][number]): string[] {
  const { calls, added, duplicates, opaque, outside_root, damaged_lines, other_agents } =
    transcript;
  return [
    opaque > 0 && `${plural(opaque, "event")} could not be resolved, so telemetry is partial.`,
    damaged_lines > 0 && `${plural(damaged_lines, "line")} could not be parsed.`,
    outside_root > 0 && added + duplicates === 0 &&
    "Every read was outside the root. If the agent ran on another machine, give --cwd.",
    calls === 0 && other_agents.length > 0 &&
    `That agent made no call here. These did: ${printable(other_agents.join(", "))}.`,
  ].filter((remark) => remark !== false);
}
