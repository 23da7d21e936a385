import type { Host } from "../../core/host.ts";
import { renderVerify } from "../../render/formats.ts";
import { EXIT_CODES } from "../../verify/report.ts";
import { verify, type VerifyOptions } from "../../verify/verify.ts";
import type { Outcome } from "../command.ts";

export async function runVerify(host: Host, options: VerifyOptions): Promise<Outcome> {
  const report = await verify(host, options);
  return {
    exitCode: EXIT_CODES[report.status],
    data: report,
    render: (format, style) => renderVerify(report, format, style),
  };
}
