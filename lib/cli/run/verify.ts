import type { Host } from "../../core/host.ts";
import { renderVerify } from "../../render/formats.ts";
import { verify, type VerifyOptions } from "../../verify/verify.ts";
import type { Outcome } from "../command.ts";

const EXIT_CODES = { holds: 0, differs: 1, incomplete: 2 } as const;

export async function runVerify(host: Host, options: VerifyOptions): Promise<Outcome> {
  const report = await verify(host, options);
  return {
    exitCode: EXIT_CODES[report.status],
    data: report,
    render: (format, style) => renderVerify(report, format, style),
  };
}
