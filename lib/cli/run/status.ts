import type { Host } from "../../core/host.ts";
import { gatherLive } from "../../hooks/status.ts";
import { status } from "../../project/status.ts";
import { renderStatus } from "../../render/formats.ts";
import { EXIT_CODES } from "../../verify/report.ts";
import type { Outcome } from "../command.ts";

export async function runStatus(host: Host): Promise<Outcome> {
  const report = await status(host, gatherLive);
  return {
    exitCode: EXIT_CODES[report.status],
    data: report,
    render: (format, style) => renderStatus(report, format, style),
  };
}
