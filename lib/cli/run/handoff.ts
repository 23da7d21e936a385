import type { Host } from "../../core/host.ts";
import { formatJson } from "../../core/json.ts";
import { attest as attestClaim, type AttestOptions } from "../../handoff/attest.ts";
import { audit as auditFolder, type AuditOptions } from "../../handoff/audit.ts";
import { dispatch as dispatchInputs, type DispatchOptions } from "../../handoff/dispatch.ts";
import type { HookOptions } from "../../handoff/hook.ts";
import { hookConfig as settingsFor } from "../../handoff/hook_config.ts";
import { observe as observeFiles, type ObserveOptions } from "../../handoff/observe.ts";
import { renderVerify } from "../../render/formats.ts";
import { renderAudit } from "../../render/handoff/audit_text.ts";
import { renderAttest, renderDispatch, renderObserve } from "../../render/handoff/text.ts";
import { handoffItem, summarize } from "../../verify/report.ts";
import type { Outcome } from "../command.ts";

const EXIT_CODES = { clean: 0, gaps: 1, incomplete: 2 } as const;

export function dispatch(host: Host, options: DispatchOptions): Outcome {
  const data = dispatchInputs(host, options);
  return { exitCode: 0, data, render: (_, style) => renderDispatch(data, style) };
}

export function attest(host: Host, options: AttestOptions): Outcome {
  const data = attestClaim(host, options);
  return { exitCode: 0, data, render: (_, style) => renderAttest(data, style) };
}

export async function observe(host: Host, options: ObserveOptions): Promise<Outcome> {
  const data = await observeFiles(host, options);
  return { exitCode: 0, data, render: (_, style) => renderObserve(data, style) };
}

export function audit(host: Host, options: AuditOptions): Outcome {
  const data = auditFolder(host, options);
  return {
    exitCode: EXIT_CODES[data.status],
    data,
    render: (format, style) =>
      format === "text"
        ? renderAudit(data, style)
        : renderVerify(summarize(host.cwd(), [handoffItem(options.dir, data)]), format, style),
  };
}

export function hookConfig(host: Host, options: HookOptions): Outcome {
  const data = settingsFor(host, options);
  return { exitCode: 0, data, render: () => formatJson(data) };
}
