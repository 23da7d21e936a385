// The gate for a subagent: it may stop once it has been shown every line that it had to read.

import type { Stop } from "../../agents/live.ts";
import { quote } from "../../core/errors.ts";
import { plural } from "../../core/limits.ts";
import { relative } from "../../core/paths.ts";
import { pause } from "../../core/pause.ts";
import { audit } from "../../handoff/audit.ts";
import type { HandoffReport } from "../../handoff/audit/report.ts";
import type { LineRange } from "../../handoff/ranges.ts";
import { stoppingSubagent } from "../delegations/identify.ts";
import { importTranscript, recordStop } from "../delegations/record.ts";
import type { Reply } from "../event.ts";
import type { Scene } from "../scene.ts";
import { countSendingBack, TURN } from "../turn.ts";
import { clipped } from "./wording.ts";

/** A host may write a transcript's last lines a moment after it calls the hook. */
const TRANSCRIPT_LAG_MS = 200;
const MAX_FILES = 10, MAX_RANGES = 8;

export async function gateReading(scene: Scene, stop: Stop): Promise<Reply> {
  const { host, project } = scene;
  const subagent = await stoppingSubagent(scene), dir = await recordStop(scene, subagent);
  if (dir === undefined) return {};
  let report = audit(host, { dir });
  if (unreadOf(report).length > 0) {
    await pause(TRANSCRIPT_LAG_MS);
    await importTranscript(scene, dir, subagent);
    report = audit(host, { dir });
  }

  const unread = unreadOf(report), folder = relative(project.folder, dir);
  const opening = unread.length > 0 && countSendingBack(scene, stop, subagent.id);
  if (opening) {
    return {
      sendBack: [
        `${opening}: you have not been shown all that you must read.`,
        ...unread,
        "Read those lines, in pieces small enough not to be cut, and then finish.",
      ],
    };
  }
  scene.conversation.update(TURN, (turn) => {
    turn.unread = turn.unread.filter((other) => other !== folder);
    if (unread.length > 0) turn.unread.push(folder);
  });
  if (unread.length > 0) {
    return {
      tell: [`waybill: a subagent stopped with required reading left (${folder}).`, ...unread],
    };
  }
  const reasons = report.reasons?.slice(0, MAX_FILES).map(clipped);
  return reasons
    ? { tell: [`waybill could not judge a subagent's reading (${folder}).`, ...reasons] }
    : {};
}

function unreadOf({ findings }: HandoffReport): string[] {
  const unread = findings.filter(({ code }) => code === "required-unread");
  const lines = unread.slice(0, MAX_FILES)
    .map(({ ref = "", missing = [] }) =>
      `Unread in ${quote(clipped(ref))}: lines ${describe(missing)}`
    );
  const rest = unread.length - lines.length;
  return rest > 0 ? [...lines, `And ${plural(rest, "more file")}.`] : lines;
}

/** Always as `FIRST-LAST`. Past a few ranges, the last one spans all the others. */
function describe(ranges: readonly LineRange[]): string {
  const shown = ranges.slice(0, MAX_RANGES), end = ranges.at(-1)?.[1];
  const spans = shown.map(([first, last], at) =>
    `${first}-${at === shown.length - 1 ? end : last}`
  );
  return spans.join(", ");
}
