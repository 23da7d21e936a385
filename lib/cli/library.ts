// The library's way into an operation. Scripts are untyped at run time, so their options pass the
// same checks as flags do, against the same table.

import { asWaybillError, WaybillError } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import { isObject } from "../core/json.ts";
import { createHost } from "../host/host.ts";
import { requireSoundDeno } from "../host/runtime.ts";
import type { StatusReport } from "../project/status.ts";
import { renderStatus, renderVerify, type ReportFormat } from "../render/formats.ts";
import { createStyle, withoutWorkflowCommands } from "../render/text.ts";
import type { VerifyReport } from "../verify/report.ts";
import { type Options as Table, REPORT_FORMATS } from "./command.ts";
import { COMMANDS } from "./table.ts";
import { checkValues } from "./values.ts";

const RENDERING: Table = {
  format: { type: "text", required: true, choices: ["text", ...REPORT_FORMATS], help: "" },
};

/** Renders a verdict as `--format` would, without colour. */
export async function render(
  options: { report: VerifyReport | StatusReport; format: ReportFormat },
): Promise<string> {
  const remedy = "Pass { report, format }, with the report that verify or projectStatus returned";
  checkValues(RENDERING, { format: options?.format }, { name: (key) => key, remedy });
  const { report, format } = options, given: unknown = report, style = createStyle(false);
  if (!isObject(given) || !(Array.isArray(given.items) || isObject(given.runs))) {
    throw new WaybillError("usage", "report is no report of verify or status", { remedy });
  }
  const text = "items" in report
    ? await renderVerify(report, format, style)
    : await renderStatus(report, format, style);
  return format === "text" ? withoutWorkflowCommands(text) : text;
}

/** Runs `operation` on the Deno host. Whatever it throws is a `WaybillError`. */
export async function callAs<Options, Result>(
  commandName: string,
  options: Options,
  operation: (host: Host, options: Options) => Result | Promise<Result>,
): Promise<Result> {
  // Deno 1 is sound only inside the offline executable, which has FFI.
  requireSoundDeno();
  try {
    const known = COMMANDS.find(({ name }) => name === commandName)?.options ?? {};
    checkValues(known, options, {
      name: (key) => key,
      remedy: `The options are ${Object.keys(known).join(", ")}`,
    });
    return await operation(await createHost(), options);
  } catch (error) {
    throw asWaybillError(error);
  }
}
