// Picks the renderer of a verdict, and loads only that one.

import type { StatusReport } from "../project/status.ts";
import type { VerifyReport } from "../verify/report.ts";
import type { Style } from "./text.ts";
import type { Verdict } from "./verdict.ts";

export type ReportFormat = "text" | "markdown" | "sarif" | "html";

export async function renderVerify(
  report: VerifyReport,
  format: ReportFormat,
  style: Style,
): Promise<string> {
  if (format === "text") return (await import("./verify_text.ts")).verifyText(report, style);
  return await renderToShare(report, format);
}

export async function renderStatus(
  report: StatusReport,
  format: ReportFormat,
  style: Style,
): Promise<string> {
  if (format === "text") {
    return (await import("./project/status_text.ts")).statusText(report, style);
  }
  return await renderToShare((await import("./project/status.ts")).asVerdict(report), format);
}

async function renderToShare(
  report: Verdict,
  format: Exclude<ReportFormat, "text">,
): Promise<string> {
  switch (format) {
    case "markdown":
      return (await import("./markdown.ts")).markdown(report);
    case "sarif":
      return await (await import("./sarif.ts")).sarif(report);
    case "html":
      return (await import("./html/page.ts")).htmlPage(report);
  }
}
