// A delegation: for each supplied input, the lines delivered against the lines claimed.

import { plural } from "../../core/limits.ts";
import {
  type AuditedInput,
  claimedLines,
  type HandoffFinding,
} from "../../handoff/audit/report.ts";
import { formatRanges, type LineRange, subtractRanges } from "../../handoff/ranges.ts";
import type { HandoffItem } from "../../verify/report.ts";
import { type Child, code, list, part, tag, tagWith } from "../html/markup.ts";
import { agentName, MAX_RANGES, observedLines } from "./wording.ts";

const MAX_RANGES_DRAWN = 300;

export function handoffCard({ report }: HandoffItem): Child {
  const gapped = new Set(report.findings.filter(isGap).map(({ ref }) => ref));
  const inputs = report.inputs.toSorted((a, b) =>
    Number(gapped.has(b.ref)) - Number(gapped.has(a.ref))
  );
  return [
    list("ul.alerts", report.reasons ?? [], (reason) => reason),
    part("Findings", list("ul.plain", report.findings, finding)),
    part(
      "Agents",
      list(
        "ul.plain",
        report.agents ?? [],
        (agent) => `${agent.counted ? "Counted" : "Not counted"}: ${agentName(agent)}`,
      ),
    ),
    part(
      "Lines delivered against lines claimed",
      list("ul.inputs", inputs, input),
      inputs.length > 0 && tag(
        "p.legend.muted",
        [["delivered", "delivered by the host"], ["claimed", "claimed by the worker"], [
          "unbacked",
          "claimed, not seen delivered",
        ]]
          .map(([name, meaning]) => tag("span", tag(`i.${name}`), meaning)),
      ),
    ),
  ];
}

function isGap({ severity }: HandoffFinding): boolean {
  return severity === "gap";
}

function finding(found: HandoffFinding): Child {
  const { ref, message } = found;
  return [
    tag(isGap(found) ? "span.chip.removed" : "span.chip", found.code),
    " ",
    ref && [code(ref), ": "],
    `${message}.`,
  ];
}

function input(audited: AuditedInput): Child {
  const { ref, supplied, observed, reported } = audited;
  const { required } = supplied,
    delivered = observed?.lines ?? [],
    claimed = claimedLines(audited) ?? [];
  const length = Math.max(
    supplied.lines ?? 1,
    delivered.at(-1)?.[1] ?? 1,
    claimed.at(-1)?.[1] ?? 1,
  );
  const spans = (name: string, ranges: readonly LineRange[]): Child =>
    ranges.slice(0, MAX_RANGES_DRAWN).map(([first, last]) => {
      const percent = (lines: number): string => `${(100 * lines / length).toFixed(2)}%`;
      return tagWith(`i.${name}`, {
        style: `left:${percent(first - 1)};width:${percent(last - first + 1)}`,
      });
    });
  const track = (label: string, text: string, ...content: Child[]): Child => [
    tag("span.muted", label),
    tagWith("span.track", { role: "img", "aria-label": `${label}: ${text}` }, content),
    tag("span.amount", text),
  ];
  const named = (ranges: readonly LineRange[]): string => formatRanges(ranges, MAX_RANGES);

  const mode = typeof reported?.mode === "string"
    ? reported.mode
    : reported
    ? "no mode"
    : "no claim";
  const size = supplied.lines === null ? "" : `${plural(supplied.lines, "line")}, `;
  return [
    tag(
      "p",
      tag("strong", code(ref)),
      " ",
      tag("span.muted", `${size}handoff ${supplied.sequence}`),
    ),
    tag(
      "div.bars",
      required &&
        track(
          "Required",
          `lines ${named(required)}`,
          spans("claimed", required),
          observed && spans("unbacked", subtractRanges(required, delivered)),
        ),
      track("Delivered", observedLines(audited), spans("delivered", delivered)),
      track(
        "Claimed",
        claimed.length > 0 ? `${mode}: lines ${named(claimed)}` : mode,
        spans("claimed", claimed),
        observed && spans("unbacked", subtractRanges(claimed, delivered)),
      ),
    ),
  ];
}
